import { messageOf } from "../goal/errors.ts";
import type { CheckResult } from "../goal/records.ts";
import type { Check } from "../goal/spec.ts";
import { clipMiddle } from "../goal/text.ts";

/** Judges the files in `dir`. `reason` goes into the next prompt. A function that throws has failed. */
export type CheckFunction = (place: { dir: string; signal: AbortSignal }) => CheckAnswer | Promise<CheckAnswer>;

export type CheckAnswer = boolean | { passed: boolean; reason?: string };

const LONGEST_REASON = 4000;

export async function runFunctionCheck(
  { name, hidden, timeoutMs }: Check,
  judge: CheckFunction,
  place: { dir: string; signal: AbortSignal },
): Promise<CheckResult> {
  const started = performance.now();
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([place.signal, deadline]);
  const stopped = Promise.withResolvers<never>();
  const stop = () => stopped.reject(signal.reason);
  signal.addEventListener("abort", stop);
  let verdict: { passed: boolean; reason?: string };
  try {
    signal.throwIfAborted();
    const answer = await Promise.race([judge({ dir: place.dir, signal }), stopped.promise]);
    verdict = typeof answer === "object" ? answer : { passed: answer };
    if (typeof verdict?.passed !== "boolean")
      throw new TypeError("A check must return a boolean or { passed, reason }.");
  } catch (error) {
    verdict = { passed: false, reason: messageOf(error) };
  }
  signal.removeEventListener("abort", stop);
  return {
    name,
    passed: verdict.passed,
    hidden,
    exitCode: null,
    timedOut: deadline.aborted,
    flaky: false,
    durationMs: Math.round(performance.now() - started),
    tests: null,
    excerpt: clipMiddle(String(verdict.reason ?? ""), LONGEST_REASON),
  };
}
