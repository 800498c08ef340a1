import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../goal/errors.ts";
import { readTextFile } from "../goal/input/text.ts";
import type { Goal } from "../library/goal.ts";
import { outcomeLines } from "../views/status-lines.ts";
import { countOf, looksLikeGoalFile, textOf } from "./arguments.ts";
import { interruptible, printEvent } from "./attend.ts";
import { settingsOf } from "./flags.ts";
import { isTerminal, print, printJson, printText } from "./output.ts";
import { withGoal } from "./with-goal.ts";

function showOutcome(goal: Goal): void {
  print(outcomeLines(goal.status(), Date.now()));
}

export const pause = withGoal("control", async (goal) => {
  await goal.pause();
  showOutcome(goal);
});

export const clear = withGoal("control", async (goal) => {
  await goal.clear();
  showOutcome(goal);
});

export const reject = withGoal("control", async (goal, command) => {
  await goal.reject(command.args.join(" "), { onEvent: (event) => printEvent(event, command) });
  showOutcome(goal);
});

export const say = withGoal("control", async (goal, command) => {
  await goal.say((await textOf(command.args.join(" "))) ?? "");
  printText(goal.status().running ? "Sent." : "Saved. The agent hears it when the goal goes on: goal resume");
});

export const undo = withGoal("control", async (goal, command) => {
  printText(await goal.undo(countOf("The turn", command.args[0])));
});

export const restore = withGoal("control", async (goal, { args: [snapshot = "", ...paths] }) => {
  printText(await goal.restore(snapshot, paths));
});

export const side = withGoal("control", async (goal, command) => {
  const answer = await interruptible((signal) => goal.side(command.args[0] ?? "", { signal }));
  if (command.opts().json) printJson({ answer });
  else printText(answer);
});

export const edit = withGoal("control", async (goal, command) => {
  const [argument] = command.args;
  const { where, ...settings } = settingsOf(command);
  const file = command.opts().file ?? (looksLikeGoalFile(argument) ? argument : undefined);
  if (file !== undefined) await goal.edit({ ...settings, where, file: resolve(file) });
  else if (argument !== undefined || Object.keys(settings).length > 0)
    await goal.edit({ ...settings, where, objective: await textOf(argument) });
  else await editInEditor(goal);
  printText(`Goal ${goal.id} is edited. The agent gets the new version with its next turn.`);
});

/** The text is a goal file, so front matter may be added to it. */
export async function editInEditor(goal: Goal): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || (isTerminal() && "vi");
  if (!editor)
    throw new InputError(
      'Say what to change: goal edit "OBJECTIVE", goal edit --file FILE, or a flag such as --check.',
    );
  const folder = mkdtempSync(join(tmpdir(), "goal-edit-"));
  const draft = join(folder, "GOAL.md");
  writeFileSync(draft, `${goal.status().objective}\n`);
  const { status } = spawnSync("sh", ["-c", `${editor} "$1"`, "sh", draft], { stdio: "inherit" });
  try {
    if (status !== 0) throw new InputError(`The editor (${editor}) failed, so the goal is unchanged.`);
    await goal.edit({ text: readTextFile(draft) });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${messageOf(error)} Your text is kept in ${draft}.`) : error;
  }
  rmSync(folder, { recursive: true });
}
