import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import type { GoalEvent } from "../goal/events.ts";
import { callOf } from "../notify/calls.ts";
import { storedTargets } from "../store/notify-targets.ts";
import type { Context } from "./context.ts";
import type { Goal } from "./goal.ts";
import { requireUser } from "./guards.ts";

const POLL_MS = 100;
const PAGE = 500;

export interface WatchOptions {
  /** Only events after this `seq`, or only this many of the latest. */
  after?: number;
  last?: number;
  /** Only this turn's events. */
  turn?: number;
  /** Wait for new events while the goal runs or, with `"always"`, until the signal aborts. */
  follow?: boolean | "always";
  signal?: AbortSignal;
}

/** The store holds hidden checks' commands and output, which an agent must not see. */
export function guardHiddenChecks(context: Context): void {
  if (context.ledger.state.spec.checks.some(({ hidden }) => hidden)) requireUser(context, "read this goal's record");
}

/** Whether the user asked for a bell at an event such as this. */
export function ringsBell({ context }: Goal, event: GoalEvent): boolean {
  return callOf(event) !== null && storedTargets(context.ledger.paths).some(({ kind }) => kind === "bell");
}

export async function* watch(context: Context, options: WatchOptions, runsHere: () => boolean) {
  const { ledger } = context;
  const { turn, follow, signal, last } = options;
  guardHiddenChecks(context);
  let after =
    options.after ??
    (last === undefined ? 0 : (ledger.events({ turn, limit: last + 1, newest: true }).at(-last - 1)?.seq ?? 0));

  while (!signal?.aborted) {
    // Asked before reading, so that what the holder wrote last is not missed.
    const mayGrow = follow === "always" || (follow && (runsHere() || ledger.held));
    const events: GoalEvent[] = ledger.events({ after, turn, limit: PAGE });
    yield* events;
    after = events.at(-1)?.seq ?? after;
    if (events.length === PAGE) await nextTurn();
    else if (mayGrow) await delay(POLL_MS);
    else return;
  }
}
