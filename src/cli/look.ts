import { InputError } from "../goal/errors.ts";
import { headline } from "../goal/text.ts";
import { findGoal, listGoals } from "../library/find.ts";
import { eventLines } from "../views/event-lines.ts";
import { lines } from "../views/line.ts";
import { reportMarkdown } from "../views/report-markdown.ts";
import { outcomeLines, STATUS_TONES } from "../views/status-lines.ts";
import { taskLines } from "../views/task-lines.ts";
import { countOf } from "./arguments.ts";
import { drained, print, printDiff, printJson, printText } from "./output.ts";
import type { Action } from "./program.ts";
import { withGoal } from "./with-goal.ts";

export const list: Action = (command) => {
  const goals = listGoals();
  if (command.opts().json) return void printJson(goals);
  const rows = goals.flatMap(({ id, status, running, turns, objective, folder }) => {
    const state = (running ? `${status}, running` : status).padEnd(16);
    return lines(
      STATUS_TONES[status],
      headline(
        `${id}  ${state} ${String(turns).padStart(4)} ${turns === 1 ? "turn " : "turns"}  ${headline(objective, 50)}  ${folder}`,
        400,
      ),
    );
  });
  return void print(rows.length > 0 ? rows : lines("plain", 'No goals yet. `goal run "OBJECTIVE"` starts one.'));
};

export const log = withGoal("look", async (goal, command) => {
  const { follow, last, turn, verbose, json } = command.opts();
  for await (const event of goal.events({ follow, last: countOf("--last", last), turn: countOf("--turn", turn) })) {
    if (json) printJson(event);
    else print(eventLines(event, verbose));
    await drained();
  }
  if (!json && turn === undefined) print([...lines("plain", ""), ...outcomeLines(goal.status(), Date.now())]);
});

export const report = withGoal("look", async (goal, command) => {
  const evidence = await goal.report();
  if (command.opts().json) printJson(evidence);
  else printText(reportMarkdown(evidence));
});

export const diff = withGoal("look", async (goal, command) => {
  const { held, json } = command.opts();
  const turn = countOf("The turn", command.args[0]);
  const text = await goal.diff({ turn, held });
  if (json) printJson({ turn: turn ?? null, diff: text });
  else printDiff(text);
});

const addTask = withGoal("control", async (goal, command) => {
  const { add, check } = command.opts();
  await goal.addTask(add, check);
  printText("The task joins the list before the next turn.");
});

export const tasks: Action = async (command) => {
  const { id, add, check, json } = command.opts();
  const [file] = command.args;
  if (add !== undefined) return addTask(command);
  if (check) throw new InputError("--check is the check of a new task, so it needs --add.");
  const goal = file === undefined ? findGoal({ id }) : null;
  const summary = (await goal?.tasks()) ?? (await import("../library/tasks.ts")).readTasks(file);
  goal?.close();
  return json ? void printJson(summary) : void print(taskLines(summary));
};
