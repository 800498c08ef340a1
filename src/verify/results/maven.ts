import type { Reader, Run, Tally } from "./tally.ts";

/** `mvn -q` prints no counts when the tests pass, but still writes these. */
export const SUREFIRE_REPORTS = "**/target/{surefire,failsafe}-reports/TEST-*.xml";

export function surefire(tally: Tally, { command }: Run): Reader {
  return {
    line(text) {
      const name =
        /^(?:\[ERROR\] )?(?!Tests run:|\[ERROR)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/.exec(
          text,
        )?.[1];
      if (name) tally.name(name);
      if (/^\[INFO\] (Tests are skipped|No tests to run)\.$/.test(text) && !/skip/i.test(command)) tally.count({});
      // The line for each class goes on with its time; this is the module's total.
      const total =
        /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/.exec(text);
      if (!total) return;
      const [run = 0, failures = 0, errors = 0, skipped = 0] = total.slice(1).map(Number);
      tally.count({ passed: run - failures - errors - skipped, failed: failures + errors, skipped });
    },
  };
}
