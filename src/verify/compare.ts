import { createHash } from "node:crypto";
import type { CheckResult, TestCounts } from "../goal/records.ts";
import { RAN_NO_TESTS } from "./results/tally.ts";

/** Checks that passed and now fail, or that still fail and have a test broken that was not. */
export function newlyFailing(before: CheckResult[], now: CheckResult[]): string[] {
  return pairs(before, now)
    .filter(([was, is]) => !is.passed && (was.passed || brokeATest(was.tests, is.tests)))
    .map(([, is]) => is.name);
}

function brokeATest(was: TestCounts | null, is: TestCounts | null): boolean {
  if (!was) return false;
  if (!is) return was.passed > 0;
  if (is.passed < was.passed) return true;
  const namesAreCut = was.failing.length < was.failed;
  if (namesAreCut) return is.failed > was.failed && ran(is) <= ran(was);
  const fresh = is.failing.filter((name) => !was.failing.includes(name) && !name.endsWith(RAN_NO_TESTS));
  // A fix can uncover tests that never ran: behind a file that did not load, or a runner that stops at a failure.
  const fixedOne = ran(was) === 0 || was.failing.some((name) => !is.failing.includes(name));
  if (ran(was) === 0 && ran(is) === 0) return false;
  return fresh.length > (fixedOne ? Math.max(0, ran(is) - ran(was)) : 0);
}

/** Whether the tests that failed are all fixed, and the check still fails because of others, which may be flaky. */
export function failsElsewhere(before: CheckResult[], now: CheckResult): boolean {
  const [was, is] = [before.find(({ name }) => name === now.name)?.tests, now.tests];
  if (now.passed || !was?.failed || !is?.failing.length) return false;
  return is.failing.every((name) => !was.failing.includes(name));
}

/** Whether some check is better off. It does not say that none is worse. */
export function improved(before: CheckResult[], now: CheckResult[]): boolean {
  return pairs(before, now).some(([was, is]) => {
    if (was.passed) return false;
    if (is.passed) return !is.flaky;
    if (!is.tests) return false;
    if (!was.tests || ran(was.tests) === 0) return ran(is.tests) > 0;
    return is.tests.passed > was.tests.passed && is.tests.failed <= was.tests.failed + ran(is.tests) - ran(was.tests);
  });
}

/** One sentence for each check that runs or heeds fewer tests than it did. Of a hidden check it gives only the name. */
export function lostTests(start: CheckResult[], now: CheckResult[]): string[] {
  return now.flatMap((is) => {
    const was = start.find(({ name }) => name === is.name);
    const loss = (was && lossOf(was, is)) ?? hollowPass(was, is);
    if (!loss) return [];
    return `The check "${is.name}" ${is.hidden ? "did not run all of its tests" : loss}.`;
  });
}

function lossOf(was: CheckResult, is: CheckResult): string | null {
  const atStart = was.tests ? ran(was.tests) : 0;
  if (!is.tests) {
    if (atStart > 0) return `ran ${tests(atStart)} at the start, and now reports no test results`;
    return is.passed && was.tests?.failing.length ? "now passes without reporting any test results" : null;
  }
  if (ran(is.tests) < atStart) return `ran ${tests(atStart)} at the start, and now runs ${ran(is.tests)}`;
  const emptied = is.passed && !was.passed && ran(is.tests) === 0;
  return emptied ? "failed at the start, and now passes without running any test" : null;
}

/** An exit code of 0 that the output belies. A final check, or a task's own, has no result from the start. */
function hollowPass(was: CheckResult | undefined, is: CheckResult): string | null {
  if (!is.passed || !is.tests) return null;
  const silenced = is.tests.failing.find((name) => name.endsWith(RAN_NO_TESTS) && !was?.tests?.failing.includes(name));
  if (silenced) return `passes although ${silenced.replace(RAN_NO_TESTS, "")} ends before its tests run`;
  // A check that passed with failing tests at the start is meant to allow them.
  const allowed = was?.passed ? (was.tests?.failed ?? 0) : 0;
  return is.tests.failed > allowed ? `passes although it reports ${tests(is.tests.failed)} as failing` : null;
}

/** Equal for the same failure, whatever the timings; empty when nothing fails. */
export function failureSignature(results: CheckResult[]): string {
  const failures = results
    .filter((result) => !result.passed)
    .map(({ name, tests, timedOut, exitCode, excerpt }) => {
      if (timedOut) return JSON.stringify([name, "timeout"]);
      return JSON.stringify([name, tests?.failing.length ? tests.failing.toSorted() : [exitCode, steady(excerpt)]]);
    });
  return failures.length > 0 ? createHash("sha256").update(failures.sort().join()).digest("hex").slice(0, 12) : "";
}

function steady(excerpt: string): string {
  return excerpt.replace(/\/(tmp|var\/folders)\/\S+|\b(0x)?[\da-f]{7,}\b|\d+(\.\d+)?( ?[mµn]?s\b)?/g, "#");
}

function pairs(before: CheckResult[], now: CheckResult[]): [CheckResult, CheckResult][] {
  const earlier = new Map(before.map((result) => [result.name, result]));
  return now.flatMap((is) => {
    const was = earlier.get(is.name);
    return was ? [[was, is]] : [];
  });
}

const ran = (counts: TestCounts) => counts.passed + counts.failed;
const tests = (count: number) => `${count} test${count === 1 ? "" : "s"}`;
