import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../goal/errors.ts";
import { readInputBytes } from "../goal/input/text.ts";
import type { Task } from "../goal/records.ts";
import { isPlanning } from "../goal/state.ts";
import { appendTask, readTaskList } from "../tasks/list.ts";
import { openQuestions } from "../tasks/open-questions.ts";
import type { Context } from "./context.ts";
import { snapshotsOf } from "./diff.ts";
import { control } from "./guards.ts";

const USUAL_LISTS = ["prd.json", "tasks.yaml", "IMPLEMENTATION_PLAN.md", "fix_plan.md", "PRD.md", "tasks.md"];

export interface TaskSummary {
  total: number;
  done: number;
  tasks: { id: string; title: string; done: boolean; setAside: boolean; dependsOn: string[]; checks: string[] }[];
  /** What a plan leaves for the user to decide. */
  openQuestions: string[];
}

/** Reads a task list, or the folder's under one of the usual names. It needs no goal. */
export function readTasks(file?: string, dir = "."): TaskSummary {
  const name = file ?? USUAL_LISTS.find((usual) => existsSync(join(dir, usual)));
  if (name === undefined)
    throw new InputError(`This folder has none of ${USUAL_LISTS.join(", ")}. Name the list: goal tasks FILE.`);
  const bytes = readInputBytes(resolve(dir, name));
  return summarise(readTaskList(bytes, name).tasks, [], bytes);
}

export async function tasksOf(context: Context): Promise<TaskSummary | null> {
  const { tasks, setAside, plan, spec, main } = context.ledger.sync();
  const file = plan === "ready" && spec.tasksFile;
  const bytes = file ? (await snapshotsOf(context).read(main.tree, [file])).get(file) : undefined;
  return tasks && summarise(tasks, setAside, bytes);
}

/** The task joins the list between turns. */
export function addTask(context: Context, text: string, checks: string[]): void {
  const title = text.trim().replace(/\s+/g, " ");
  if (!title) throw new InputError('The task is empty. Write it in quotes: goal tasks --add "TITLE".');
  control(context, "add a task", (state) => {
    const { spec, tasks, requestedTasks, main } = state;
    if (spec.tasksFile === null) throw new InputError("This goal has no task list. `goal say` steers it.");
    if (isPlanning(state))
      throw new InputError(`The plan is not confirmed yet. Edit ${spec.tasksFile}, or use \`goal say\`.`);
    if ([...(tasks ?? []), ...requestedTasks].some((task) => task.title === title))
      throw new InputError("The list has that task already.");
    // Tried now, so that a task that the file cannot hold is refused here and not in the night.
    appendTask(readInputBytes(join(main.dir, spec.tasksFile)), spec.tasksFile, { title, checks });
    return [{ type: "task_requested", title, checks }];
  });
}

function summarise(tasks: Task[], setAside: string[], file: Buffer | undefined): TaskSummary {
  return {
    total: tasks.length,
    done: tasks.filter(({ done }) => done).length,
    tasks: tasks.map(({ id, title, done, dependsOn, checks }) => ({
      id,
      title,
      done,
      setAside: setAside.includes(id),
      dependsOn,
      checks: checks.flatMap(({ run }) => run ?? []),
    })),
    openQuestions: file ? openQuestions(file) : [],
  };
}
