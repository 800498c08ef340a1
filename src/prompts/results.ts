import type { Lane, OpenTurn } from "../goal/lane.ts";
import type { CheckResult } from "../goal/records.ts";
import { clipMiddle, headline, listed } from "../goal/text.ts";

/* Check results as an agent may see them: of a hidden check, only its name and whether it passed. */

const EXCERPTS_IN_ALL = 8000;
const FAILURES_SHOWN = 8;

export function describeResult({ name, passed, hidden, tests, timedOut, flaky }: CheckResult): string {
  if (hidden) return `${name} (hidden) ${passed ? "passes" : "fails"}`;
  const counts = tests ? ` (${tests.passed} of ${tests.passed + tests.failed} tests pass)` : "";
  return `${name} ${passed ? "passes" : timedOut ? "timed out" : "fails"}${counts}${flaky ? ", and is flaky" : ""}`;
}

export function describeFailures(results: CheckResult[]): string {
  const failures = results.filter(({ passed }) => !passed).slice(0, FAILURES_SHOWN);
  const describe = (result: CheckResult) => {
    const heading = `The check ${describeResult(result)}.`;
    if (result.hidden) return heading;
    const unnamed = result.tests?.failing.filter((name) => !result.excerpt.includes(name)) ?? [];
    const output = [unnamed.length > 0 && `Failing: ${listed(unnamed, 20)}`, result.excerpt].filter(Boolean).join("\n");
    return output ? `${heading}\n${fenced(clipMiddle(output, EXCERPTS_IN_ALL / failures.length))}` : heading;
  };
  return failures.map(describe).join("\n");
}

/** In a fence that nothing in the text can close. */
export function fenced(text: string, language = ""): string {
  const longest = [...text.matchAll(/`{3,}/g)].reduce((most, [run]) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function errorLogEntry(turn: OpenTurn, { results, lastMessage }: Lane, refusals: string[]): string {
  const failing = results.filter(({ passed }) => !passed);
  return [
    `## Turn ${turn.number}${turn.task === null ? "" : `, task ${turn.task}`}`,
    `Tried: ${headline(lastMessage, 200)}${turn.paths.length > 0 ? ` (changed ${listed(turn.paths)})` : ""}`,
    ...refusals.map((why) => headline(why, 200)),
    ...failing.map(
      (result) => `${describeResult(result)}${result.tests?.failing.length ? `: ${listed(result.tests.failing)}` : ""}`,
    ),
    "",
  ].join("\n");
}
