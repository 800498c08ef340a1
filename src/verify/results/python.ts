import { DID_NOT_LOAD, numberOf, type Reader, Tally } from "./tally.ts";

const PYTEST_SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|errors?|deselected|xfailed|xpassed|warnings?)\b[\w, ]*) in [\d.]+(?:s| seconds)\b/;

export function pytest(tally: Tally): Reader {
  const run = new Tally();
  return {
    line(text) {
      const [, test, file] = /^(?:FAILED|ERROR) (?:(\S+::.*?)|(\S+\.py))(?: - .*)?$/.exec(text) ?? [];
      if (test) run.name(test);
      if (file) run.name(file, DID_NOT_LOAD);
      // pytest counts these as failures, though none is a test of its own.
      if (/^_+ ERROR (collecting|at teardown of) |^SUBFAILED/.test(text)) run.count({ failed: -1 });
      const summary = PYTEST_SUMMARY.exec(text)?.[1];
      if (!summary) return;
      run.count({
        passed: numberOf(summary, "passed|xpassed"),
        failed: numberOf(summary, "failed|errors?"),
        skipped: numberOf(summary, "skipped|xfailed"),
      });
      tally.take(run);
    },
  };
}

export function unittest(tally: Tally): Reader {
  const run = new Tally();
  let ran: number | null = null;
  let unloaded = 0;
  let repeats = 0;
  let last = "";
  return {
    line(text) {
      const [, method, place] = /^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)/.exec(text) ?? [];
      if (method && place?.includes("_FailedTest")) {
        run.name(method, DID_NOT_LOAD);
        unloaded++;
      } else if (method && place) {
        const name = place.endsWith(`.${method}`) ? place : `${place}.${method}`;
        // Each failing subtest is reported, and counted, under its test's name.
        if (name === last) repeats++;
        last = name;
        run.name(name);
      }
      const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(text)?.[1];
      if (total) ran = Number(total);
      if (ran === null || !/^(OK|FAILED|NO TESTS RAN)\b/.test(text)) return;
      const of = (key: string) => Number(new RegExp(`(?:\\(|, )${key}=(\\d+)`).exec(text)?.[1] ?? 0);
      const skipped = of("skipped") + of("expected failures");
      const runnable = Math.max(0, ran - unloaded - skipped);
      const failed = Math.min(
        runnable,
        of("failures") + of("errors") + of("unexpected successes") - unloaded - repeats,
      );
      run.count({ passed: runnable - failed, failed, skipped });
      tally.take(run);
      [ran, unloaded, repeats, last] = [null, 0, 0, ""];
    },
  };
}
