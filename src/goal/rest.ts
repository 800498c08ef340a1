import type { Rest } from "./events.ts";

const MINUTE = 60_000;
const BACK_OFF = {
  transient: { first: 1000, longest: 2 * MINUTE },
  usage_limit: { first: 5 * MINUTE, longest: 60 * MINUTE },
};
/** The provider's clock and ours differ a little. */
const RESET_MARGIN_MS = 1000;

export const LONGEST_OUTAGE_MS = 60 * MINUTE;

/** When to ask again, after a provider turned an agent away. `jitter` is random, from 0 to 1. */
export function restAfter(
  failure: { kind: Rest["kind"]; message: string; retryAt?: number | undefined },
  previous: Rest | undefined,
  now: number,
  jitter: number,
): Rest {
  const { kind, message, retryAt } = failure;
  // A long gap since the last try means that the machine slept, or the agent worked, in between.
  const run = previous?.kind === kind && now - previous.until < 10 * MINUTE ? previous : { since: now, tries: 0 };
  const { first, longest } = BACK_OFF[retryAt === undefined ? kind : "transient"];
  const backOff = Math.min(first * 2 ** run.tries, longest) * (0.75 + jitter / 2);
  const until = Math.round(Math.max((retryAt ?? 0) + RESET_MARGIN_MS, now + backOff));
  return { kind, message, since: run.since, until, tries: run.tries + 1 };
}
