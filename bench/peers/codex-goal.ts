import { createInterface } from "node:readline";
import codex from "../../test/agents/programs/codex.ts";
import { start } from "../support/process.ts";
import { asText, type Job, type Peer } from "./peer.ts";

/** Codex's own goal loop, through the server that its terminal interface uses. */
function codexGoalWith(name: string, flags: (job: Job) => string[]): Peer {
  return {
    name,
    agent: codex,
    async run(place, job) {
      const { child, exited, stop } = start(place, ["codex", "app-server", ...flags(job)], job.signal);
      const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
      let status = "active";
      send({ id: 1, method: "initialize", params: { clientInfo: { name: "bench", version: "1" } } });
      for await (const line of createInterface(child.stdout)) {
        const { id, method, params, result, error } = JSON.parse(line);
        if (id && error) throw new Error(`Codex refused a request: ${error.message}`);
        if (id === 1) {
          send({ method: "initialized" });
          send({ id: 2, method: "thread/start", params: { approvalPolicy: "never", sandbox: "danger-full-access" } });
        } else if (id === 2) {
          const goal = { threadId: result.thread.id, objective: asText(job), tokenBudget: job.tokens };
          send({ id: 3, method: "thread/goal/set", params: goal });
        } else if (method === "thread/goal/updated") status = params.goal.status;
        // At a usage limit it is left running, in case it goes on by itself.
        else if (method === "turn/completed" && !["active", "usageLimited"].includes(status)) stop();
      }
      await exited;
      return status === "complete";
    },
  };
}

export const codexGoal = codexGoalWith("Codex `/goal`", () => []);

/** Codex marks this feature as under development. */
export const codexGoalWithRolloutBudget = codexGoalWith("Codex `/goal`, with `rollout_budget`", ({ tokens }) => [
  "-c",
  `features.rollout_budget={enabled=true,limit_tokens=${tokens},reminder_at_remaining_tokens=[1000]}`,
]);
