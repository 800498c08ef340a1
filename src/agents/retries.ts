import type { Failure } from "../goal/records.ts";

const MAX_ATTEMPTS = 2;
const MAX_DELAY_MS = 10_000;

/** Whether to leave a retry to the agent's program. A blip is not worth ending the turn; a wait is the loop's job. */
export function isBriefRetry(failure: Failure, attempt: number, delayMs: number): boolean {
  const wait = Math.max(delayMs, (failure.retryAt ?? 0) - Date.now());
  return failure.kind === "transient" && attempt <= MAX_ATTEMPTS && wait <= MAX_DELAY_MS;
}
