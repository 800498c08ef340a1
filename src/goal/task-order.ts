import type { Task } from "./records.ts";

const LAST = Number.MAX_SAFE_INTEGER;

/** The open tasks that wait for no other, the most urgent first. */
export function readyTasks(tasks: readonly Task[], unavailable: ReadonlySet<string>): Task[] {
  const open = tasks.filter((task) => !task.done);
  const openIds = new Set(open.map((task) => task.id));
  const group = open.reduce((lowest, task) => Math.min(lowest, task.group ?? LAST), LAST);
  return open
    .filter((task) => !unavailable.has(task.id) && (task.group ?? group) === group)
    .filter((task) => !task.dependsOn.some((id) => openIds.has(id)))
    .sort((a, b) => (a.priority ?? LAST) - (b.priority ?? LAST));
}
