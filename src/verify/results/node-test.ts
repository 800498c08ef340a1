import { isAbsolute, relative, resolve } from "node:path";
import { fileText } from "../text.ts";
import { DID_NOT_LOAD, type Outcome, RAN_NO_TESTS, type Reader, type Run, Tally } from "./tally.ts";

/**
 * node:test reports a file that ran no test as one test with the file's name. This records such an entry and says
 * so. A plain script of assertions is the exception: there the file is the test.
 */
export function recordFileEntry(tally: Tally, name: string, outcome: Outcome, cwd: string): boolean {
  if (outcome === "skipped" || !/\.[cm]?[jt]sx?$/.test(name)) return false;
  const source = fileText(resolve(cwd, name));
  const namedLikeATestFile = isAbsolute(name) || /^\S*(test|spec)\S*$/.test(name);
  if (!namedLikeATestFile && !source?.includes("node:test")) return false;
  const path = isAbsolute(name) ? relative(cwd, name) : name;
  const declaresTests = source === null || /node:test|(?<![.\w])(test|it|describe|suite)\(/.test(source);
  if (outcome === "failed") tally.name(path, declaresTests ? DID_NOT_LOAD : "");
  // A helper in the test folder is run too, and rightly has no tests.
  else if (/^(await |for .*)?(test|it|describe|suite)\(/m.test(source ?? "")) tally.name(path, RAN_NO_TESTS);
  tally.count(!declaresTests && /assert|throw|exit/.test(source) ? { [outcome]: 1 } : {});
  return true;
}

const SUMMARY: Record<string, Outcome> = {
  pass: "passed",
  fail: "failed",
  cancelled: "failed",
  skipped: "skipped",
  todo: "skipped",
};

/** TAP from any producer, and node:test's spec reporter, which ends on the same summary as its TAP. */
export function tapAndNodeTest(tally: Tally, { cwd }: Run): Reader {
  let points = new Tally();
  let files = new Tally();
  let summary = new Tally();
  let isTap = false;
  let lastDepth = 0;
  let inRecap = false;
  let yamlEnd: string | null = null;

  function point(depth: number, name: string, outcome: Outcome) {
    const isParent = depth < lastDepth;
    lastDepth = depth;
    if (isParent) return;
    if (depth === 0 && recordFileEntry(files, name, outcome, cwd)) files.count({ [outcome]: -1 });
    else if (outcome === "failed") points.name(name);
    points.count({ [outcome]: 1 });
  }

  function close(byNode: boolean) {
    if (byNode) {
      for (const name of points.names) tally.name(name);
      tally.take(summary);
      tally.take(files);
    } else if (isTap) {
      tally.count({});
      tally.take(points);
      tally.take(files);
    }
    [points, files, summary] = [new Tally(), new Tally(), new Tally()];
    [isTap, lastDepth, yamlEnd] = [false, 0, null];
  }

  return {
    line(text) {
      if (/^TAP version \d+$/.test(text)) {
        close(false);
        isTap = true;
      }
      if (yamlEnd !== null) {
        if (text === yamlEnd || /^\S/.test(text)) yamlEnd = null;
        else return;
      }
      if (isTap && /^ +---$/.test(text)) yamlEnd = text.replace("---", "...");
      if (/^1\.\.\d+( #.*)?$/.test(text)) isTap = true;

      const tap = /^( *)(not )?ok(?: (\d+))?(?: -)?(?: ([^\t]*))?$/.exec(text);
      if (tap && (isTap || tap[3])) {
        const [, indent = "", not, number, rest = ""] = tap;
        const outcome = /(^|\s)# *(skip|todo)/i.test(rest) ? "skipped" : not ? "failed" : "passed";
        point(indent.length, rest.replace(/ # time=.*/, "").replaceAll("\\#", "#") || `test ${number}`, outcome);
      }

      const spec = /^( *)([✔✖▶]) (.*) \([\d.]+ms\)( # .*)?$/.exec(text);
      if (spec && !inRecap) {
        const [, indent = "", mark, name = "", directive] = spec;
        point(indent.length, name, directive ? "skipped" : mark === "✖" ? "failed" : "passed");
      }
      // The recap after the summary repeats each failure under its location.
      inRecap = text.startsWith("test at ");

      const [, word = "", number] = /^[#ℹ] (\w+) ([\d.]+)$/.exec(text) ?? [];
      if (word === "duration_ms") close(true);
      else if (Object.hasOwn(SUMMARY, word)) summary.count({ [SUMMARY[word] as Outcome]: Number(number) });
    },
    end: () => close(false),
  };
}
