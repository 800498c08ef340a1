import { InputError } from "../goal/errors.ts";
import type { Task } from "../goal/records.ts";
import { TaskFile } from "./file.ts";
import { nextId } from "./identity.ts";
import { readLabel } from "./markdown/label.ts";

export interface TaskList {
  tasks: Task[];
  branchName: string | null;
}

/** `name` is the file's path: its ending picks the format, and errors name it. */
export function readTaskList(bytes: Uint8Array, name: string): TaskList {
  const { byId, document } = new TaskFile(bytes, name);
  return { tasks: [...byId.values()].map(({ task }) => task), branchName: document.branchName };
}

/** Sets tasks done or open by id, with the smallest edit. An id that is not in the list is passed over. */
export function markTasks(bytes: Uint8Array, name: string, marks: ReadonlyMap<string, boolean>): Buffer {
  return new TaskFile(bytes, name).marked(marks).bytes;
}

/** Adds an open task after the last one, in the file's own style. */
export function appendTask(bytes: Uint8Array, name: string, task: { title: string; checks: string[] }): Buffer {
  const text = task.title.replace(/\s+/g, " ").trim();
  if (!text) throw new InputError("The task has no title. Say what is to be done.");
  const commands = task.checks.map((command) => command.trim());
  if (commands.includes("")) throw new InputError("A check of the task is empty. Give a shell command.");

  const file = new TaskFile(bytes, name);
  const next = nextId(file.document.entries);
  const label = readLabel(text);
  // "T9: Add a cache" brings its own id, if it is one of the list's series.
  const hasOwnId = label.id !== null && label.id.replace(/\d+$/, "") === next?.replace(/\d+$/, "");
  const [id, title] = hasOwnId ? [label.id, label.title] : [next, text];
  return file.appended([{ id, title, commands, description: "", criteria: [], priority: null, dependsOn: [] }]).bytes;
}
