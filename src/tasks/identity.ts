import { hash } from "node:crypto";
import { failAt, lineAt, type Source, show } from "../goal/input/text.ts";
import type { Task } from "../goal/records.ts";
import { listed } from "../goal/text.ts";
import type { Entry } from "./entry.ts";

export interface Listed {
  task: Task;
  entry: Entry;
}

/** Gives each entry its id, and points its dependencies at ids. Refuses a list that cannot be worked through. */
export function identify(entries: Entry[], source: Source): Map<string, Listed> {
  const byId = new Map<string, Listed>();
  const seen = new Map<string, Entry>();
  const repeats = new Map<string, number>();
  for (const entry of entries) {
    const id = entry.id ?? idFromTitle(entry.title, repeats);
    const first = seen.get(id.toLowerCase());
    if (first) {
      const line = lineAt(source.text, first.start);
      failAt(source, entry.start, `duplicate id ${show(id)}, first used on line ${line}. Give each task its own.`);
    }
    seen.set(id.toLowerCase(), entry);
    byId.set(id, { entry, task: taskOf(entry, id) });
  }
  if (entries.some((entry) => entry.dependsOn.length > 0)) {
    resolveDependencies(byId, source);
    refuseCycles(byId, source);
  }
  return byId;
}

function taskOf({ title, description, criteria, checks, priority, dependsOn, group, marks }: Entry, id: string): Task {
  const done = marks.length > 0 && marks.every((mark) => mark.done);
  const named = checks.map((check) => ({ ...check, name: `${id}: ${check.name}` }));
  return { id, title, description, criteria, checks: named, priority, dependsOn, group, done };
}

/** The hash keeps an id from depending on which other titles begin the same way. Equal titles go by their order. */
function idFromTitle(title: string, repeats: Map<string, number>): string {
  const words = title
    .slice(0, 200)
    .toLowerCase()
    .match(/[\p{L}\p{N}]{1,12}/gu) ?? ["task"];
  const id = `${words.slice(0, 3).join("-")}-${hash("sha256", title).slice(0, 6)}`;
  const count = (repeats.get(id) ?? 0) + 1;
  repeats.set(id, count);
  return count === 1 ? id : `${id}-${count}`;
}

/** `T1`, `t1`, `Task 1` and `#1` are one name. */
function loosely(name: string): string {
  return name.toLowerCase().replace(/^(?:task|story|任务|t|#)[\s#-]*(?=\d)/, "");
}

function resolveDependencies(byId: Map<string, Listed>, source: Source): void {
  const tasks = [...byId.values()].map(({ task }) => task);
  let byLooseId: Map<string, Task[]> | undefined;
  let byTitle: Map<string, Task[]> | undefined;
  for (const { task, entry } of byId.values()) {
    const ids = entry.dependsOn.map((name) => {
      if (byId.has(name)) return name;
      byLooseId ??= Map.groupBy(tasks, ({ id }) => loosely(id));
      byTitle ??= Map.groupBy(tasks, ({ title }) => title.toLowerCase());
      const [match, other] = byLooseId.get(loosely(name)) ?? byTitle.get(name.toLowerCase()) ?? [];
      if (match && !other) return match.id;
      const why = match ? "which fits several tasks. Use an id" : "an unknown task. Correct or remove the dependency";
      return failAt(source, entry.start, `${show(entry.id ?? task.title)} depends on ${show(name)}, ${why}.`);
    });
    task.dependsOn = [...new Set(ids)];
  }
}

/** Depth first, with a stack of its own: a chain can be as long as the list. */
function refuseCycles(byId: Map<string, Listed>, source: Source): void {
  const states = new Map<string, "on the path" | "cleared">();
  const path = [{ id: "", waitsFor: byId.keys() as Iterator<string> }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.waitsFor.next();
    const dependency = next.done ? undefined : byId.get(next.value);
    if (!dependency) {
      states.set(top.id, "cleared");
      path.pop();
      continue;
    }
    const { id, dependsOn } = dependency.task;
    if (states.get(id) === "on the path") {
      const cycle = path.slice(path.findIndex((step) => step.id === id)).map((step) => show(step.id));
      failAt(source, dependency.entry.start, `the dependencies of ${listed(cycle)} form a cycle. Remove one of them.`);
    }
    if (states.has(id)) continue;
    states.set(id, "on the path");
    path.push({ id, waitsFor: dependsOn.values() });
  }
}

/** The id after the highest of the last id's series, as `US-010` follows `US-009`. Null if the list has no ids. */
export function nextId(entries: Entry[]): string | null {
  const ids = entries.flatMap((entry) => entry.id ?? []);
  if (ids.length === 0) return null;
  const numbered = ids.flatMap((id) => {
    const digits = /\d{1,9}$/.exec(id)?.[0];
    return digits ? [{ prefix: id.slice(0, -digits.length), digits }] : [];
  });
  const { prefix, digits } = numbered.at(-1) ?? { prefix: "T", digits: "0" };
  const series = numbered.filter((id) => id.prefix.toLowerCase() === prefix.toLowerCase());
  const highest = series.reduce((most, id) => Math.max(most, Number(id.digits)), 0);
  return prefix + String(highest + 1).padStart(digits.length, "0");
}
