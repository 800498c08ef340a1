import { InputError } from "../goal/errors.ts";
import type { NewEvent } from "../goal/events.ts";
import type { Task, Tree } from "../goal/records.ts";
import { appendTask, markTasks, readTaskList } from "../tasks/list.ts";
import { type Edits, edited, readFile } from "./files.ts";
import type { Site } from "./site.ts";

export async function tasksIn(site: Site, tree: Tree, file: string): Promise<Task[]> {
  return readTaskList(await listBytes(site, tree, file), file).tasks;
}

async function listBytes(site: Site, tree: Tree, file: string): Promise<Buffer> {
  const bytes = await readFile(site, tree, file);
  if (!bytes) throw new InputError(`The task list ${file} is missing.`);
  return bytes;
}

export function findTask({ state }: Site, id: string | null | undefined): Task | undefined {
  return state.tasks?.find((task) => task.id === id);
}

/** The edit and the events that close or reopen tasks. */
export async function marking(site: Site, tasks: Task[], done: boolean): Promise<{ edits: Edits; events: NewEvent[] }> {
  const file = site.spec.tasksFile;
  if (file === null || tasks.length === 0) return { edits: new Map(), events: [] };
  const marks = new Map(tasks.map(({ id }) => [id, done]));
  return {
    edits: new Map([[file, markTasks(await listBytes(site, site.lane.tree, file), file, marks)]]),
    events: tasks.map(({ id, title }) => ({ type: done ? "task_closed" : "task_reopened", id, title })),
  };
}

/** Writes the tasks that the user, or the agent of a parallel task, asked for into the list. */
export async function addRequestedTasks(site: Site): Promise<void> {
  const { requestedTasks, tasks } = site.state;
  const file = site.spec.tasksFile;
  if (file === null || requestedTasks.length === 0) return;
  const known = new Set(tasks?.map(({ title }) => title));
  const wanted = requestedTasks.filter(({ title }) => !known.has(title) && known.add(title));
  const before = await listBytes(site, site.lane.tree, file);
  const bytes = wanted.reduce((list, task) => appendTask(list, file, task), before);
  const ids = new Set(tasks?.map(({ id }) => id));
  const added = readTaskList(bytes, file).tasks.filter(({ id }) => !ids.has(id));
  const { events } = await edited(site, site.lane.tree, new Map([[file, bytes]]), true);
  site.record({ type: "tasks_added", tasks: added, requests: requestedTasks.length }, ...events);
}

export function setAside(site: Site, id: string): void {
  site.record({ type: "task_set_aside", id, title: findTask(site, id)?.title ?? id });
}
