import { DID_NOT_LOAD, numberOf, type Reader, Tally } from "./tally.ts";

function summaryCounts(summary: string) {
  return {
    passed: numberOf(summary, "passed"),
    failed: numberOf(summary, "failed"),
    skipped: numberOf(summary, "skipped|todo|expected fail"),
  };
}

export function vitest(tally: Tally): Reader {
  const run = new Tally();
  return {
    line(text) {
      const [, test, file] = /^ FAIL {2}(?:(.* > .*)|.* \[ (.*) \])$/.exec(text) ?? [];
      if (test) run.name(test);
      if (file) run.name(file, DID_NOT_LOAD);
      if (/^ +Tests {2}(.*\(\d+\)|no tests)$|^No test files found, exiting/.test(text)) {
        run.count(summaryCounts(text));
        tally.take(run);
      }
    },
  };
}

export function jest(tally: Tally): Reader {
  const run = new Tally();
  let file = "";
  return {
    line(text) {
      file = /^ ?FAIL +(\S+)/.exec(text)?.[1] ?? file;
      const title = /^ {2}● (.+)/.exec(text)?.[1];
      if (title === "Test suite failed to run") run.name(file, DID_NOT_LOAD);
      else if (title && file && !/^Console$|^Cannot log after|^process\.exit called/.test(title)) {
        run.name(`${file} › ${title}`);
      }
      if (/^Tests: +.*\d+ total$|^No tests found, exiting/.test(text)) {
        run.count(summaryCounts(text));
        tally.take(run);
      }
    },
  };
}

export function mocha(tally: Tally): Reader {
  let sawSummary = false;
  let unnamed = 0;
  let title: string[] = [];
  return {
    line(text) {
      const [, number, word] = /^ {2}(\d+) (passing(?= \(\d+\w+\)$)|pending$|failing$)/.exec(text) ?? [];
      if (word === "passing") {
        sawSummary = true;
        tally.count({ passed: Number(number) });
      }
      if (!sawSummary) return;
      if (word === "pending") tally.count({ skipped: Number(number) });
      if (word === "failing") {
        unnamed = Number(number);
        tally.count({ failed: unnamed });
      }
      // A failure's title takes a line for each suite around it, and ends with a colon.
      const part = title.length > 0 ? text.trim() : unnamed > 0 ? /^ {2}\d+\) (.*)/.exec(text)?.[1] : undefined;
      if (part === undefined) return;
      title.push(part);
      if (part === "" || part.endsWith(":") || title.length > 20) {
        tally.name(title.join(" ").replace(/:$/, ""));
        title = [];
        unnamed--;
      }
    },
  };
}
