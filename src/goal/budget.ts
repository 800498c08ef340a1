import { duration } from "./duration.ts";
import type { Tokens } from "./records.ts";
import type { Budget } from "./spec.ts";
import type { GoalState } from "./state.ts";
import type { Limit } from "./status.ts";
import { dollars, grouped, plural } from "./text.ts";

export const DEFAULT_TIME_MS = 8 * 3_600_000;
export const DEFAULT_PLANNING_TURNS = 5;

/** Shares of a limit that the worker leaves for the review, and for its own wrap-up. */
const REVIEW_SHARE = 0.1;
const WRAP_UP_SHARE = 0.05;
/** A long budget needs no more than this for either. */
const LARGEST_RESERVE = { tokens: 100_000, cost: 2, time: 15 * 60_000 };

export function defaultTurns(openTasks: number): number {
  return Math.max(25, 3 * openTasks);
}

export function tokensUsed({ input, cacheWrite, output }: Tokens): number {
  return input + cacheWrite + output;
}

export type Used = Record<Limit, number>;

export function usedBy(state: GoalState, elapsedMs: number): Used {
  const spends = Object.values(state.spend);
  return {
    turns: state.turns,
    time: elapsedMs,
    tokens: spends.reduce((sum, spend) => sum + tokensUsed(spend), 0),
    cost: spends.reduce((sum, spend) => sum + spend.cost, 0),
  };
}

export function limitsOf({ turns, timeMs, tokens, cost }: Budget): Record<Limit, number | null> {
  return { turns, time: timeMs, tokens, cost };
}

/**
 * The first limit that a running model has reached. `hard` is the limit itself; `work` stops short of it
 * by the review's reserve, and `wrapUp` by the wrap-up's as well.
 */
export function limitReached(state: GoalState, elapsedMs: number, line: "hard" | "work" | "wrapUp"): Limit | null {
  const used = usedBy(state, elapsedMs);
  const limits = limitsOf(state.spec.budget);
  const reviewShare = line !== "hard" && state.spec.reviewer ? REVIEW_SHARE : 0;
  const wrapUpShare = line === "wrapUp" ? WRAP_UP_SHARE : 0;
  for (const limit of ["tokens", "cost", "time"] as const) {
    const total = limits[limit];
    if (total === null) continue;
    const reserve = (share: number) => Math.min(total * share, LARGEST_RESERVE[limit]);
    if (used[limit] >= total - reserve(reviewShare) - reserve(wrapUpShare)) return limit;
    // An agent may have sent its next request before it can be stopped, so room is kept for that one.
    if (used[limit] + usualRequest(state, limit) * (line === "wrapUp" ? 2 : 1) > total) return limit;
  }
  return null;
}

/** The smaller of the last two, since a conversation's first request pays for all that later ones find cached. */
function usualRequest({ lastRequests: [earlier, later] }: GoalState, limit: "tokens" | "cost" | "time"): number {
  return earlier && later && limit !== "time" ? Math.min(earlier[limit], later[limit]) : 0;
}

/** The limit that leaves no room for another turn. */
export function limitOnNextTurn(state: GoalState, elapsedMs: number): Limit | null {
  const spent = limitReached(state, elapsedMs, state.wrappedUp ? "wrapUp" : "work");
  return spent ?? (state.turns >= state.spec.budget.turns ? "turns" : null);
}

export function amount(limit: Limit, value: number): string {
  const formats = { turns: grouped, tokens: grouped, time: duration, cost: dollars };
  return formats[limit](value);
}

export function describeLimit(state: GoalState, elapsedMs: number, limit: Limit): string {
  const used = usedBy(state, elapsedMs)[limit];
  const total = limitsOf(state.spec.budget)[limit] ?? used;
  if (limit === "turns") return `The limit of ${plural(total, "turn")} is reached.`;
  const spent = `${amount(limit, used)} of ${amount(limit, total)}${limit === "tokens" ? " tokens" : ""} is spent`;
  return used < total ? `${spent}, and the rest is too little for another turn.` : `${spent}.`;
}
