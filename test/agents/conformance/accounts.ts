import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import { FLAT_BILL, findTool, type Script } from "../../support/model/server.ts";
import { type Case, CLAIM, delegates, inOrder, OBJECTIVE, type Subject, trial, writes } from "./trial.ts";

const REQUEST = FLAT_BILL.input + FLAT_BILL.output;

/** A model takes a while to answer, so a request that is dropped at once is not billed. */
const THINKING_MS = 250;

/** Never finishes. Where usage is live, it never ends its turn either. */
function tireless(subject: Subject, usage = {}): Script {
  let count = 0;
  return async () => {
    await delay(THINKING_MS);
    const replies = writes(subject, `try${++count}`, "There is more to do.");
    return { ...replies[subject.can.usage === "live" ? 0 : (count - 1) % replies.length], usage };
  };
}

/** How many requests an agent can make between two chances to stop it. */
function leeway(subject: Subject): number {
  return subject.can.usage === "live" ? 1 : writes(subject, "", "").length;
}

export const accountCases: Record<string, Case> = {
  subagent: {
    title: "has its subagent in the ledger",
    when: ({ fixture, can }) => fixture.subagent && can.usage !== "none",
    async run(subject) {
      const errand = "Count the herons by the lake.";
      const helper = inOrder({ shell: "echo seven" }, (request) => {
        // Gemini CLI's subagents end by calling a tool.
        const response = "There are seven.";
        const call = findTool(request, "complete_task") && { tool: "complete_task", input: { result: { response } } };
        return { ...(call ?? { text: response }), usage: { input: 7000 } };
      });
      const worker = inOrder(delegates(subject.fixture, errand), writes(subject, "fixed", CLAIM));
      const isHelper = ({ prompt }) => prompt.includes(errand) && !prompt.includes(OBJECTIVE);
      const goal = await trial(subject, (request) => (isHelper(request) ? helper : worker)(request));

      const { code, all } = await goal.follow("--no-review");
      expect(code, all).toBe(0);
      expect(goal.asked.filter(isHelper)).toHaveLength(2);
      expect((await goal.status()).tokens).toMatchObject(goal.billed());
      if (subject.can.usage !== "live") return;
      const apart = (await goal.events("usage")).filter(({ spender }) => spender === "subagents");
      expect(apart.reduce((sum, { tokens }) => sum + tokens.input, 0)).toBe(FLAT_BILL.input + 7000);
    },
  },

  tokens: {
    title: "is cut within one request of --max-tokens",
    when: ({ can }) => can.usage !== "none",
    async run(subject) {
      const goal = await trial(subject, tireless(subject));

      const { code, all } = await goal.follow("--no-review", "--max-tokens", "4000");
      expect(code, all).toBe(4);
      const { reason, tokens } = await goal.status();
      expect(reason).toBe("tokens");
      expect(goal.billed().used).toBeLessThanOrEqual(4000 + leeway(subject) * REQUEST);
      expect(tokens.used).toBeGreaterThan(4000 * 0.95 - leeway(subject) * REQUEST);
      expect(tokens).toMatchObject(goal.billed());
    },
  },

  cost: {
    title: "is cut within one request of --max-cost",
    when: ({ can }) => can.usage !== "none",
    async run(subject) {
      const goal = await trial(subject, tireless(subject, { output: 5000 }));

      const { code, all } = await goal.follow("--no-review", "--max-cost", "0.3");
      expect(code, all).toBe(4);
      const { reason, cost, tokens } = await goal.status();
      expect(reason).toBe("cost");
      const perRequest = cost / goal.asked.filter(({ billed }) => billed).length;
      expect(cost).toBeGreaterThan(0.3 * 0.95 - leeway(subject) * perRequest);
      expect(cost).toBeLessThanOrEqual(0.3 + leeway(subject) * perRequest);
      expect(tokens).toMatchObject(goal.billed());
    },
  },

  unmetered: {
    title: "is refused a token limit, which nothing could enforce",
    when: ({ can }) => can.usage === "none",
    async run(subject) {
      const goal = await trial(subject, tireless(subject));

      const { code, all } = await goal.follow("--no-review", "--max-tokens", "4000");
      expect(code, all).toBe(2);
      expect(goal.model.requests).toEqual([]);
    },
  },
};
