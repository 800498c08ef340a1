import { duration } from "../goal/duration.ts";
import type { GoalSpec } from "../goal/spec.ts";

export const WRAP_UP_NOTICE =
  "The budget is nearly spent. Start nothing new. Leave the files in working order, summarise what is done and what is left, and end your turn. Claim only if the goal is really met.";

export const RESTORE_OR_JUSTIFY =
  "Restore the tests and whatever runs them, and make the real code pass. If the goal truly needs this change, say why and claim again: the user will then be asked to approve it.";

export function steeringNotice(text: string): string {
  return `The user says: ${text}`;
}

export function timeoutNotice(timeout: "turn" | "idle", spec: GoalSpec): string {
  const cause =
    timeout === "turn"
      ? `ran for over ${duration(spec.turnTimeoutMs)}`
      : `was silent for ${duration(spec.idleTimeoutMs)}`;
  return `Your last turn ${cause}, and was ended. Avoid commands that wait for input or never end.`;
}
