export type BlockReason = "stalled" | "question" | "approval" | "auth" | "agent_error" | "review_failed";
export type Limit = "turns" | "tokens" | "time" | "cost";

/** Where a goal stands, and why. `detail` is a sentence for the user. */
export type Standing = { detail: string | null } & (
  | { status: "active" | "complete" | "usage_limited" | "unmet"; reason: null }
  | { status: "paused"; reason: "step" | "interrupted" | null }
  | { status: "blocked"; reason: BlockReason }
  | { status: "budget_limited"; reason: Limit }
);

export type Status = Standing["status"];

export const EXIT_CODES: Record<Status, number> = {
  active: 0,
  complete: 0,
  blocked: 3,
  budget_limited: 4,
  usage_limited: 5,
  paused: 6,
  unmet: 7,
};

/** Whether the loop may go on. */
export function isLive(status: Status): boolean {
  return status === "active" || status === "usage_limited";
}

export function isFinished(status: Status): boolean {
  return status === "complete" || status === "unmet";
}
