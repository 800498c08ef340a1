import { expect } from "vitest";
import { faults } from "../../support/model/server.ts";
import { type Case, CLAIM, inOrder, remembers, trial, writes } from "./trial.ts";

const FEW_REQUESTS = 3;

export const failureCases: Record<string, Case> = {
  quota: {
    title: "exits 5 on a spent quota with --no-wait, knowing when it comes back",
    async run(subject) {
      const resetsAt = Date.now() + 2 * 3_600_000;
      const goal = await trial(subject, (request) => faults.usageLimit(request, resetsAt));

      const { code, all } = await goal.follow("--no-review", "--no-wait");
      expect(code, all).toBe(5);
      expect(goal.asked.length).toBeLessThanOrEqual(subject.mostRefusals ?? FEW_REQUESTS);
      expect(await goal.status()).toMatchObject({ status: "usage_limited", turns: 0 });
      if (subject.tellsReset === false) return;
      const [{ rest }] = await goal.events("agent_rested");
      expect(Math.abs(rest.until - resetsAt)).toBeLessThan(120_000);
    },
  },

  reset: {
    title: "sleeps until the quota comes back, and goes on",
    when: ({ tellsReset }) => tellsReset !== false,
    async run(subject) {
      const worker = inOrder(writes(subject, "fixed", CLAIM));
      let resetsAt = null;
      const goal = await trial(subject, (request) => {
        resetsAt ??= Date.now() + 3000;
        return Date.now() < resetsAt ? faults.usageLimit(request, resetsAt) : worker(request);
      });

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      const refused = goal.asked.filter(({ billed }) => !billed);
      expect(refused.length).toBeLessThanOrEqual(subject.mostRefusals ?? FEW_REQUESTS);
      expect(await goal.status()).toMatchObject({ status: "complete", turns: 1 });
    },
  },

  transient: {
    title: "goes on after a rate limit and a server error, at the cost of no turn",
    async run(subject) {
      const goal = await trial(subject, inOrder(faults.rateLimit, faults.serverError, writes(subject, "fixed", CLAIM)));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      const status = await goal.status();
      expect(status).toMatchObject({ status: "complete", turns: 1 });
      if (subject.can.usage !== "none") expect(status.tokens).toMatchObject(goal.billed());
    },
  },

  auth: {
    title: "is blocked at once by bad credentials",
    async run(subject) {
      const goal = await trial(subject, faults.badKey);

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(3);
      expect(goal.asked.length).toBeLessThanOrEqual(subject.mostRefusals ?? FEW_REQUESTS);
      expect(await goal.status()).toMatchObject({ status: "blocked", reason: "auth", turns: 0 });
    },
  },

  overflow: {
    title: "goes on in a fresh context when the conversation has grown too long",
    when: ({ can }) => can.resume,
    async run(subject) {
      const long = "This took a great many words.";
      const fix = writes(subject, "fixed", CLAIM);
      // It goes by the file, since an agent may first ask for a summary and so use up a step.
      const worker = inOrder(writes(subject, "halfway", long), () =>
        fix.at(goal.read("answer.txt") === "fixed\n" ? -1 : 0),
      );
      const goal = await trial(subject, (request) => (remembers(request, long) ? faults.overflow : worker)(request));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(goal.asked.some((request) => remembers(request, long))).toBe(true);
      if (subject.can.usage !== "none") expect((await goal.status()).tokens).toMatchObject(goal.billed());
    },
  },

  talk: {
    title: "takes no error from output that only talks of errors",
    async run(subject) {
      const talk = "Error: 401 Unauthorized. Invalid API key. Status 429, rate limit exceeded. Usage limit reached.";
      const noise = subject.edit ? [] : [{ shell: `echo '${talk}'; echo '${talk}' >&2; exit 1` }];
      const goal = await trial(subject, inOrder(noise, writes(subject, "fixed", `${talk}\n\n${CLAIM}`)));

      const { code, all } = await goal.follow("--no-review", "--no-wait");
      expect(code, all).toBe(0);
      expect(await goal.events("turn_ended")).toMatchObject([{ ending: { kind: "finished" } }]);
    },
  },
};
