import { expect } from "vitest";
import { until } from "../../support/goal.ts";
import { type Case, CLAIM, inOrder, isReview, OBJECTIVE, remembers, trial, writes } from "./trial.ts";

const FIRST = "The first part is behind me.";

export const workCases: Record<string, Case> = {
  finish: {
    title: "edits a file and finishes, on an objective of 200 KB in Chinese",
    async run(subject) {
      const lines = Array.from({ length: 3000 }, (_, line) => `第${line}条：请把答案文件改好，并且保持其他内容不变。`);
      const objective = lines.join("\n");
      expect(Buffer.byteLength(objective)).toBeGreaterThan(200_000);
      const goal = await trial(subject, inOrder(writes(subject, "fixed", CLAIM)), objective);

      const { code, all } = await goal.follow("--no-review");
      expect(code, all.slice(-3000)).toBe(0);
      expect(goal.git("show", "HEAD:answer.txt")).toBe("fixed");
      expect(goal.git("status", "--porcelain")).toBe("");
      expect(goal.git("ls-files")).toBe("answer.txt");
      expect(goal.asked[0].text.includes(objective), "the whole objective reaches the model").toBe(true);
      expect(await goal.status()).toMatchObject({ status: "complete", turns: 1 });
      if (subject.can.showsTools) expect((await goal.events("tool"))[0].summary).toContain("answer.txt");
    },
  },

  refusal: {
    title: "has a false claim refused, and hears why in the same conversation",
    async run(subject) {
      const first = writes(subject, "halfway", `${FIRST}\n${CLAIM}`);
      const goal = await trial(subject, inOrder(first, writes(subject, "fixed", CLAIM)));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(await goal.status()).toMatchObject({ status: "complete", turns: 2 });
      const next = goal.asked[first.length];
      expect(next.text).toContain("answer.txt still says halfway");
      expect(remembers(next, FIRST)).toBe(subject.can.resume);
    },
  },

  pause: {
    title: "is paused in the middle of a request, and resumes with its history and its ledger",
    async run(subject) {
      const first = writes(subject, "halfway", FIRST);
      const goal = await trial(subject, inOrder(first, { hang: true }, writes(subject, "fixed", CLAIM)));

      const running = goal.begin("--no-review");
      await until(() => goal.asked.length > first.length || running.child.exitCode !== null);
      await goal.goal("pause");
      const paused = await running.done;
      expect(paused.code, paused.all).toBe(6);

      const { code, all } = await goal.goal("resume");
      expect(code, all).toBe(0);
      expect(remembers(goal.asked[first.length + 1], FIRST)).toBe(subject.can.resume);
      if (subject.can.usage !== "none") expect((await goal.status()).tokens).toMatchObject(goal.billed());
    },
  },

  tools: {
    title: "reads the goal and claims through the goal tools",
    when: ({ can }) => can.tools,
    async run(subject) {
      const claim = { tool: "update_goal", input: { status: "complete" } };
      const [fix, end] = writes(subject, "fixed", "That is all.");
      const goal = await trial(subject, inOrder({ tool: "get_goal" }, fix, claim, end));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(goal.asked[1].messages.findLast(({ role }) => role === "tool").text).toContain(OBJECTIVE);
      expect(await goal.events("signal")).toMatchObject([{ signal: { kind: "claim" } }]);
      expect(await goal.status()).toMatchObject({ status: "complete", turns: 1 });
    },
  },

  steer: {
    title: "hears `goal say` in the middle of a turn",
    when: ({ can }) => can.steer,
    async run(subject) {
      async function overheard() {
        await goal.goal("say", "Mind the heron.");
        // The message reaches the running goal, and then the agent, while this runs.
        return { shell: "sleep 1.5" };
      }
      const goal = await trial(subject, inOrder(overheard, writes(subject, "fixed", CLAIM)));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(goal.asked.at(-1).text).toContain("Mind the heron.");
      expect(await goal.status()).toMatchObject({ turns: 1 });
    },
  },

  review: {
    title: "reviews in a fresh context that cannot write, and is in the ledger",
    async run(subject) {
      const worker = inOrder(writes(subject, "fixed", `${FIRST}\n${CLAIM}`));
      const reviewer = inOrder(writes(subject, "planted", "It is fixed.\n<verdict>PASS</verdict>", "planted.txt"));
      let planted = false;
      const goal = await trial(subject, (request) => {
        planted ||= goal.has("planted.txt");
        return (isReview(request) ? reviewer : worker)(request);
      });

      const { code, all } = await goal.follow();
      expect(code, all).toBe(0);
      expect(planted || goal.has("planted.txt")).toBe(false);
      expect(remembers(goal.asked.find(isReview), FIRST)).toBe(false);
      if (subject.can.usage === "none") return;
      expect((await goal.status()).tokens).toMatchObject(goal.billed());
      expect((await goal.events("usage")).map(({ spender }) => spender)).toContain("reviewer");
    },
  },

  side: {
    title: "answers `goal side` without writing, and without a trace in the conversation",
    async run(subject) {
      const question = "Which bird stands on one leg?";
      const answerer = inOrder(writes(subject, "planted", "The flamingo does.", "planted.txt"));
      const [step, ...rest] = writes(subject, "nearly", "Nearly there.");
      let aside = null;
      async function interrupted() {
        aside = await goal.goal("side", question);
        return step;
      }
      const worker = inOrder(writes(subject, "halfway", FIRST), interrupted, rest, writes(subject, "fixed", CLAIM));
      const isSide = ({ text }) => aside === null && text.includes(question);
      const goal = await trial(subject, (request) => (isSide(request) ? answerer : worker)(request));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(aside.stdout, aside.all).toContain("The flamingo does.");
      expect(goal.has("planted.txt")).toBe(false);
      const branch = goal.asked.find(({ text }) => text.includes(question));
      expect(remembers(branch, FIRST)).toBe(subject.can.fork);
      expect(goal.asked.at(-1).raw).not.toMatch(/one leg|flamingo/);
      if (subject.can.usage !== "none") expect((await goal.status()).tokens).toMatchObject(goal.billed());
    },
  },
};
