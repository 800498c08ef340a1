import type { GoalEvent } from "../goal/events.ts";
import type { Notice } from "../goal/records.ts";

/** Why an event is worth calling the user for, if it is. */
export function callOf(event: GoalEvent): { event: Notice["event"]; detail: string | null } | null {
  if (event.type === "signal" && event.signal.kind === "ask")
    return { event: "question", detail: event.signal.question };
  if (event.type !== "status") return null;
  const { status, detail } = event;
  return status === "complete" || status === "blocked" || status === "budget_limited"
    ? { event: status, detail }
    : null;
}
