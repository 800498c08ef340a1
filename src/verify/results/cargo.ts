import { numberOf, type Reader, Tally } from "./tally.ts";

export function cargoTest(tally: Tally): Reader {
  const run = new Tally();
  return {
    line(text) {
      const [, listed, captured] =
        /^test (.+?)(?: - should panic)? \.\.\. FAILED$|^---- (.+) stdout ----$/.exec(text) ?? [];
      const name = listed ?? captured;
      // A doc test's name holds its line, which moves with every edit.
      if (name) run.name(name.replace(/ \(line \d+\).*/, ""));
      if (!/^test result: (ok|FAILED)\. \d+ passed/.test(text)) return;
      run.count({
        passed: numberOf(text, "passed"),
        failed: numberOf(text, "failed"),
        skipped: numberOf(text, "ignored"),
      });
      tally.take(run);
    },
  };
}
