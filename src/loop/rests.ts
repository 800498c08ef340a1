import { duration } from "../goal/duration.ts";
import type { AgentKey, Ending, NewEvent } from "../goal/events.ts";
import { LONGEST_OUTAGE_MS, restAfter } from "../goal/rest.ts";
import type { Run } from "./run.ts";

/** What follows from the way a call ended for when its agent may be asked again. */
export function restEvents({ state, effects }: Run, agent: AgentKey, ending: Ending): NewEvent[] {
  const previous = state.rests[agent];
  if (ending.kind === "finished" && previous) return [{ type: "agent_rested", agent, rest: null }];
  if (ending.kind !== "failed") return [];
  const { kind, message, retryAt } = ending.failure;
  if (kind !== "usage_limit" && kind !== "transient") return [];

  const now = effects.clock.now();
  const rest = restAfter({ kind, message, retryAt }, previous, now, Math.random());
  if (kind === "usage_limit" || now - rest.since < LONGEST_OUTAGE_MS) return [{ type: "agent_rested", agent, rest }];
  const detail = `The provider has been failing for ${duration(now - rest.since)}: ${message}`;
  return [{ type: "troubled", reason: "agent_error", detail }];
}
