import type { NewEvent } from "../goal/events.ts";
import type { OpenTurn } from "../goal/lane.ts";
import type { Tree } from "../goal/records.ts";
import { readTaskList } from "../tasks/list.ts";
import { reconcile } from "../tasks/reconcile.ts";
import { statusLines, withoutCompleteStatus } from "../tasks/status-lines.ts";
import { type Edits, overwritten, readFile } from "./files.ts";
import { isPlanFile } from "./paths.ts";
import type { Site } from "./site.ts";

interface PlanChanges {
  /** Tasks that the agent marked as done: claims, whose marks are taken back until they are proven. */
  marked: string[];
  edits: Edits;
  events: NewEvent[];
}

/** Reads what a turn said through the task list and the plan's STATUS line. `trespass` is being put back whole. */
export async function readPlanChanges(site: Site, turn: OpenTurn, seen: Tree, touched: string[], trespass: string[]) {
  const file = site.spec.tasksFile;
  const changes: PlanChanges =
    file !== null && touched.includes(file)
      ? await readListChanges(site, turn.before, seen, file, trespass.includes(file))
      : { marked: [], edits: new Map(), events: [] };
  const plans = touched.filter((path) => isPlanFile(site.state, path));
  if (!turn.signal && (await withNewStatus(site, turn.before, seen, plans)).size > 0) {
    changes.events.push({ type: "signal", signal: { kind: "claim" } });
  }
  return changes;
}

export async function readListChanges(site: Site, from: Tree, seen: Tree, name: string, isProtected: boolean) {
  const before = (await readFile(site, from, name)) ?? Buffer.alloc(0);
  const after = await readFile(site, seen, name);
  // A parallel task's copy of the list is older than the goal's, and is never merged.
  const isCopy = site.lane.id !== undefined;
  const stored = isCopy ? readTaskList(before, name).tasks : (site.state.tasks ?? []);
  const { bytes, marked, added, problem } = reconcile({ stored, before, after, name });
  const changes: PlanChanges = { marked, edits: new Map(), events: [] };
  if (isProtected) return changes;

  changes.edits.set(name, isCopy ? before : bytes);
  if (problem)
    changes.events.push({ type: "note", text: overwritten("The task list was restored", seen, [name]), tell: problem });
  if (!isCopy && added.length > 0) changes.events.push({ type: "tasks_added", tasks: added, requests: 0 });
  for (const { title, checks } of isCopy ? added : []) {
    changes.events.push({ type: "task_requested", title, checks: checks.flatMap(({ run }) => run ?? []) });
  }
  return changes;
}

/** Takes a refused `STATUS: COMPLETE` out of the plan, where it would mislead the next turn. `edits` is added to. */
export async function retractStatus(site: Site, edits: Edits): Promise<Edits> {
  const { reference, tree } = site.lane;
  const changed = await site.workspace.changes(reference, tree);
  const plans = changed.map(({ path }) => path).filter((path) => isPlanFile(site.state, path));
  for (const [path, bytes] of await withNewStatus(site, reference, tree, plans)) {
    const pending = edits.get(path);
    edits.set(path, withoutCompleteStatus(Buffer.isBuffer(pending) ? pending : bytes));
  }
  return edits;
}

async function withNewStatus({ workspace }: Site, from: Tree, to: Tree, paths: string[]): Promise<Map<string, Buffer>> {
  if (paths.length === 0) return new Map();
  const [before, after] = [await workspace.read(from, paths), await workspace.read(to, paths)];
  const count = (bytes: Buffer | undefined) => (bytes ? statusLines(bytes).complete : 0);
  return new Map([...after].filter(([path, bytes]) => count(bytes) > count(before.get(path))));
}
