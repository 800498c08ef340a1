import type { GoalState } from "../goal/state.ts";
import { brief } from "./brief.ts";
import { describeFailures } from "./results.ts";
import { goalPart, joined } from "./worker.ts";

/** A fork knows the work already; a fresh context gets the brief. */
export function sidePrompt(state: GoalState, question: string, forked: boolean): string {
  const { spec, main } = state;
  return joined([
    "The user has a side question about the work on their goal. Answer it briefly. Change nothing, and do not go on with the goal.",
    ...(forked ? [] : [goalPart(spec.objective), ...brief(state, main, null, []), describeFailures(main.results)]),
    `The question: ${question}`,
  ]);
}
