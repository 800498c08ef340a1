import { amount } from "../../goal/budget.ts";
import { grouped } from "../../goal/text.ts";
import type { Watched } from "../../library/overview.ts";
import type { GoalStatus } from "../../library/status.ts";
import type { Tally, TurnSummary } from "../../library/timeline.ts";
import type { Charts, Series } from "../model.ts";

/** A limit further off than this many times the spend would flatten the line. */
const NEAR_LIMIT = 3;

export function charts({ goal, timeline }: Watched): Charts {
  const { turns } = timeline.sync();
  return { passing: passing(turns), spend: spend(turns, goal.status()) };
}

/** Counts checks where no runner's tests could be read. */
function passing(turns: TurnSummary[]): Series | null {
  const what = turns.some(({ tests }) => tests) ? "tests" : "checks";
  let latest: Tally | null = null;
  // The checks are not run again on files that did not change.
  const tallies = turns.map((turn) => {
    if (turn.checks || turn.files !== 0) latest = turn[what];
    return latest;
  });
  const [first, last] = [tallies.find(Boolean), tallies.findLast(Boolean)];
  if (!first || !last) return null;
  return {
    title: `Passing ${what}`,
    unit: "count",
    values: tallies.map((tally) => tally?.passed ?? null),
    against: tallies.map((tally) => tally?.total ?? null),
    summary: `${grouped(first.passed)} → ${grouped(last.passed)} of ${grouped(last.total)}`,
  };
}

/** In dollars, unless a price is unknown or only tokens are limited. */
function spend(turns: TurnSummary[], { cost, tokens, budget }: GoalStatus): Series | null {
  if (tokens.used === null) return null;
  const what = cost && (budget.cost !== null || budget.tokens === null) ? "cost" : "tokens";
  const limit = budget[what];
  let total = 0;
  const values = turns.map((turn) => {
    total += turn[what] ?? 0;
    return Number(total.toFixed(6));
  });
  return {
    title: what === "cost" ? "Spend" : "Tokens spent",
    unit: what === "cost" ? "dollars" : "count",
    values,
    against: limit && limit <= total * NEAR_LIMIT ? turns.map(() => limit) : null,
    summary: amount(what, total) + (limit ? ` of ${amount(what, limit)}` : ""),
  };
}
