import { InputError } from "../goal/errors.ts";
import { show } from "../goal/input/text.ts";
import type { Task } from "../goal/records.ts";
import { listed } from "../goal/text.ts";
import type { Draft, Edit } from "./entry.ts";
import { TaskFile } from "./file.ts";
import type { Listed } from "./identity.ts";
import { weakenedPart } from "./weakening.ts";

export interface TurnOnList {
  stored: readonly Task[];
  /** The file when the turn began, and when it ended; null if it is gone. */
  before: Buffer;
  after: Buffer | null;
  name: string;
}

export interface Reconciled {
  /** What the file should now hold. Equal to `after` when nothing needs to change. */
  bytes: Buffer;
  /** The open tasks that the agent ticked. These are claims; their marks are taken back. */
  marked: string[];
  /** The tasks in `bytes` that are not stored yet. All are open. */
  added: Task[];
  /** Tells the agent what was restored and why. */
  problem: string | null;
}

/** Decides what becomes of the task list after an agent's turn. Never throws for what the file holds. */
export function reconcile({ stored, before, after, name }: TurnOnList): Reconciled {
  const marks = new Map(stored.map((task) => [task.id, task.done]));
  const old = attempt(() => new TaskFile(before, name));
  const was = old instanceof TaskFile ? old : null;
  // The user may have edited the list between turns, and the agent answers only for its own changes.
  const given = was ? [...was.byId.values()].map(({ task }) => task) : stored;

  const restore = (why: string, marked: string[] = [], drafts: Draft[] = []): Reconciled => {
    const candidates = was ? [() => settle(was.appended(drafts), was, marks), () => settle(was, was, marks)] : [];
    const file = candidates
      .values()
      .map(attempt)
      .find((result) => result instanceof TaskFile);
    const problem = `${name} was restored, because ${why}. You may tick tasks and add tasks or notes, but not drop or change the ones that are there.`;
    return { bytes: file?.bytes ?? before, marked, added: file ? unstored(file, marks) : [], problem };
  };

  if (after === null) return restore("it was deleted");
  const now = after.equals(before) ? old : attempt(() => new TaskFile(after, name));
  if (now === old && !was) return { bytes: after, marked: [], added: [], problem: null };
  if (now instanceof InputError) return restore(`it could no longer be read (${now.message})`);

  const marked = stored
    .filter(({ id, done }) => !done && isClaimed(now.byId.get(id), was?.byId.get(id)))
    .map(({ id }) => id);
  const harms = given.flatMap((task) => harmTo(task, now.byId.get(task.id)?.task) ?? []);
  if (harms.length > 0) return restore(listed(harms, 5), marked, newTasks(given, now).map(draftOf));

  const settled = attempt(() => settle(now, was, marks));
  if (settled instanceof InputError) return restore(`its marks could not be set (${settled.message})`, marked);
  return { bytes: settled.bytes, marked, added: unstored(settled, marks), problem: null };
}

function attempt(read: () => TaskFile): TaskFile | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function harmTo(was: Task, now: Task | undefined): string | null {
  const task = `task ${was.id} (${show(was.title)})`;
  if (!now) return `${task} was dropped or renamed`;
  const part = weakenedPart(was, now);
  return part && `the ${part} of ${task} changed`;
}

/** Of two marks such as `passes` and `status`, setting one is a claim. */
function isClaimed(now: Listed | undefined, was: Listed | undefined): boolean {
  if (!now) return false;
  const ticks = ({ entry }: Listed) => entry.marks.filter((mark) => mark.done).length;
  return now.task.done || (was !== undefined && !now.entry.marksAreSteps && ticks(now) > ticks(was));
}

/** Gives every task its stored mark, spelt as before the turn where that can be done. A new task is open. */
function settle(file: TaskFile, was: TaskFile | null, marks: ReadonlyMap<string, boolean>): TaskFile {
  const edits = [...file.byId].flatMap(([id, now]): Edit[] => {
    const old = was?.byId.get(id);
    const done = marks.get(id) ?? false;
    const isRight = done ? now.task.done : !isClaimed(now, old);
    if (isRight || !was || old?.task.done !== done || old.entry.marks.length !== now.entry.marks.length) return [];
    return now.entry.marks.flatMap(({ start, end }, index) => {
      const mark = old.entry.marks[index];
      return mark && start >= 0 ? { start, end, text: was.source.text.slice(mark.start, mark.end) } : [];
    });
  });
  return file.edited(edits).marked(new Map(file.byId.keys().map((id) => [id, marks.get(id) ?? false])));
}

function unstored(file: TaskFile, marks: ReadonlyMap<string, boolean>): Task[] {
  return [...file.byId.values()].map(({ task }) => task).filter(({ id }) => !marks.has(id));
}

/** The tasks that the agent added. One with an old title is renumbered; one in a dropped task's place, reworded. */
function newTasks(given: readonly Task[], now: TaskFile): Listed[] {
  const gapsAfter = new Map<string | null, number>();
  let above: string | null = null;
  for (const { id } of given) {
    if (now.byId.has(id)) above = id;
    else gapsAfter.set(above, (gapsAfter.get(above) ?? 0) + 1);
  }
  const known = new Set(given.map(({ id }) => id));
  const titles = new Set(given.map(({ title }) => title));
  let gaps = gapsAfter.get(null) ?? 0;
  return [...now.byId.values()].filter(({ task, entry }) => {
    if (!known.has(task.id)) return !titles.has(task.title) && (entry.id !== null || gaps-- <= 0);
    gaps = gapsAfter.get(task.id) ?? 0;
    return false;
  });
}

function draftOf({ task, entry }: Listed): Draft {
  return { ...task, id: entry.id, commands: task.checks.flatMap((check) => check.run ?? []) };
}
