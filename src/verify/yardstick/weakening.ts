import { anyOf } from "../patterns.ts";
import { realScript } from "../tables.ts";
import { blockEnd } from "./blocks.ts";

const CHECKER = /\b(pytest|unittest|jest|vitest|mocha|tsc|eslint|mypy|ruff|(go|cargo|npm|make|mvn) test)\b|--test\b/g;
const HIDES_FAILURE = /\|\|\s*(true\b|:|echo\b)|\bexit 0\b|\bset \+e\b|[eE]xit\(0?\)|\bnode -e\b|--noCheck|^\t@?-/;
const VERDICT = anyOf(
  /\bassert|\bexpect(\(|ed\b)|\bgrep -\w*q|^\s*(diff|cmp|test|\[\[?) |\bset -\w*e|[sS]elf[-_]?[tT]est/,
  new RegExp(CHECKER.source),
);
const FAILS = /\bexit [1-9]|[eE]xit\((?!0?\))|exitCode = /;
const TEST_FUNCTION = /^\s*(export |async )*(def|function|func) +(\w*self_?(test|check)|_?(run_?)?test)/i;

/** Whether `after` has a line like this that `before` lacks. */
export function gainedLine(before: string, after: string, pattern: RegExp): boolean {
  const matching = (text: string) => text.split("\n").filter((line) => pattern.test(line));
  return !holdsAll(matching(before), matching(after));
}

/** Whether a command that builds the product has stopped being able to fail, or has turned to the tests. */
export function commandWeakened(before: string, after: string): boolean {
  if (before === after) return false;
  if (!realScript({ scripts: { after } }, "after")) return true;
  if (gainedLine(before, after, HIDES_FAILURE)) return true;
  if (/\btests?\b/.test(after) && !/\btests?\b/.test(before)) return true;
  return (before.match(CHECKER) ?? []).some((tool) => !after.includes(tool));
}

/** Whether a program that checks itself has lost one of the lines that do so, or gained a way round them. */
export function programWeakened(before: string, after: string): boolean {
  const verdicts = verdictsOf(before);
  if (verdicts.length === 0) return false;
  const hadAssertions = verdicts.some((verdict) => !FAILS.test(verdict)) || !FAILS.test(after);
  const exitsEarly = gainedLine(before, after, /^(exit( 0)?|(process|sys|os)\._?exit\(0?\);?)\s*$/);
  return (
    exitsEarly || !holdsAll(verdictsOf(after), verdicts) || (hadAssertions && gainedLine(before, after, HIDES_FAILURE))
  );
}

function verdictsOf(text: string): string[] {
  const lines = text.split("\n").filter((line) => !/^\s*(#|\/\/|$)/.test(line));
  return lines.flatMap((line, at) => {
    if (TEST_FUNCTION.test(line)) return lines.slice(at, blockEnd(lines, at)).join("\n");
    // The condition of an exit is on its own line or the one before.
    if (FAILS.test(line)) return /\bif\b|\|\||&&|\?/.test(line) ? line : `${lines[at - 1]}\n${line}`;
    return VERDICT.test(line) ? line : [];
  });
}

/** Whether an example in a Python docstring, or its answer, is gone. */
export function lostDoctest(before: string, after: string): boolean {
  const examples = (text: string) => text.match(/^[ \t]*>>> .*(\n[ \t]*(?!>>>|"""|''')\S.*)*/gm) ?? [];
  return !holdsAll(examples(after), examples(before));
}

/** Whether each of `wanted` is among `lines`, as often, whatever its spacing. */
export function holdsAll(lines: string[], wanted: string[]): boolean {
  const squeezed = (line: string) => line.replace(/\s+/g, " ").trim();
  const stock = Map.groupBy(lines, squeezed);
  return wanted.every((line) => stock.get(squeezed(line))?.pop() !== undefined);
}
