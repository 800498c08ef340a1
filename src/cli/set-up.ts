import { plural } from "../goal/text.ts";
import { checkText } from "../views/event-lines.ts";
import { lines } from "../views/line.ts";
import { interruptible } from "./attend.ts";
import { print, printJson, printText } from "./output.ts";
import type { Action } from "./program.ts";

export const init: Action = async (command) => {
  const { draftGoal } = await import("../library/init.ts");
  const { check: checks, file: name } = command.opts();
  const { file, results } = await interruptible((signal) =>
    draftGoal({ objective: command.args[0], checks, file: name, signal }),
  );
  print(results.flatMap((result) => lines(result.passed ? "good" : "bad", checkText(result))));
  if (results.length === 0)
    print(lines("warn", "No test command was found. Add a check, or only a reviewer can judge the goal."));
  else if (results.every(({ passed }) => passed)) {
    print(
      lines(
        "warn",
        "The checks already pass, so they cannot tell done from not done. Add one that fails until the goal is met.",
      ),
    );
  }
  return void printText(`Wrote ${file}. Edit it, then: goal follow ${file}`);
};

export const doctor: Action = async (command) => {
  const findings = await (await import("../library/doctor.ts")).diagnose();
  if (command.opts().json) return void printJson(findings);
  for (const [group, members] of Map.groupBy(findings, ({ group }) => group)) {
    print(
      lines(
        "heading",
        group.replace(/^./, (first) => first.toUpperCase()),
      ),
    );
    const missing = group === "system" ? "bad" : "quiet";
    print(
      members.flatMap(({ name, ok, detail }) =>
        lines(ok ? "good" : missing, `${ok ? "✓" : "✗"} ${name.padEnd(9)} ${detail}`, "  "),
      ),
    );
  }
  return undefined;
};

export const prune: Action = async (command) => {
  const removed = (await import("../library/prune.ts")).pruneGoals({ olderThan: command.opts().olderThan });
  return void printText(`Removed ${plural(removed.length, "finished goal")}.`);
};
