import { stripVTControlCharacters } from "node:util";
import type { TestCounts } from "../../goal/records.ts";
import { lineReader } from "../../process/output.ts";
import { anyOf } from "../patterns.ts";
import { cargoTest } from "./cargo.ts";
import { Excerpt } from "./excerpt.ts";
import { goTest } from "./go.ts";
import { jest, mocha, vitest } from "./javascript.ts";
import { printedJUnit, readJUnit } from "./junit.ts";
import { surefire } from "./maven.ts";
import { tapAndNodeTest } from "./node-test.ts";
import { pytest, unittest } from "./python.ts";
import { type Run, Tally } from "./tally.ts";

const RUNNERS = [tapAndNodeTest, vitest, jest, mocha, pytest, unittest, goTest, cargoTest, surefire];

/** No runner's result line is longer, and the bound keeps every pattern quick. */
const MAX_LINE = 1000;
/** Past this much output, only the lines that may hold a result are read one by one. */
const FLOOD_BYTES = 1024 * 1024;
/** Tested on Latin-1 text, so the symbols ✔ ✖ ℹ ● are spelled as their UTF-8 bytes. */
const MAY_HOLD_RESULT = anyOf(
  /ok \d|ok {2}\t|not ok|\n1\.\.\d|TAP v|# [a-z_]+ \d|test at |\xe2(?:\x9c[\x94\x96]|\x84\xb9|\x97\x8f)/,
  /\d (?:pass|fail|pend|skip|error)|FAIL|--- [PS]|=== RUN|Tests\W|test result|stdout ----|Ran \d|\nOK|<\/?test/,
  /ERROR(?: \S{1,200}\.py|: \S{1,200} \(| collecting| at teardown|!)/,
);

/** Reads a check's output as it comes, in constant memory. */
export function outputReader(run: Run) {
  const tally = new Tally();
  const excerpt = new Excerpt();
  const documents: string[] = [];
  const junit = printedJUnit(documents);
  const readers = RUNNERS.map((runner) => runner(tally, run));

  function onLine(raw: string) {
    junit.line(raw);
    const text = plain(raw);
    excerpt.line(text);
    for (const reader of readers) reader.line(text);
  }

  const [stdout, stderr] = [floodProof(onLine), floodProof(onLine)];
  return {
    onStdout: stdout.write,
    onStderr: stderr.write,
    /** Report files, where there are any, stand in for the output's counts: they are the same tests. */
    async finish(reports: string[]): Promise<{ tests: TestCounts | null; excerpt: Excerpt }> {
      stdout.end();
      stderr.end();
      for (const reader of readers) reader.end?.();
      const xml = await readJUnit(reports.length > 0 ? reports : documents, run.cwd);
      for (const line of xml.messages.flatMap((message) => `FAIL ${message}`.split("\n", 8))) excerpt.line(plain(line));
      if (reports.length > 0 && xml.tally.result()) return { tests: xml.tally.result(), excerpt };
      tally.take(xml.tally);
      return { tests: tally.result(), excerpt };
    },
  };
}

/** The line as a terminal would leave it. */
function plain(raw: string): string {
  const text = stripVTControlCharacters(raw.slice(0, MAX_LINE)).trimEnd();
  return text.slice(text.lastIndexOf("\r") + 1);
}

function floodProof(onLine: (line: string) => void) {
  const lines = lineReader(onLine);
  let seen = 0;
  return {
    write(chunk: Buffer) {
      seen += chunk.length;
      const first = seen > FLOOD_BYTES ? chunk.indexOf(10) : -1;
      // The last few lines are always read, as they may be the end of the output.
      const last = first < 0 || chunk.length < 256 ? -1 : chunk.lastIndexOf(10, chunk.length - 128);
      if (last <= first || MAY_HOLD_RESULT.test(chunk.toString("latin1", first, last))) return lines.push(chunk);
      lines.push(chunk.subarray(0, first));
      lines.push(chunk.subarray(last));
    },
    end: () => lines.end(),
  };
}
