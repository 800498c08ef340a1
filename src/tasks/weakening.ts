import type { Task } from "../goal/records.ts";

/** The part of a task that was changed or cut, or null. Notes and criteria may be added. */
export function weakenedPart(was: Task, now: Task): string | null {
  if (now.title !== was.title) return "title";
  if (!keepsAll(linesOf(was.description), linesOf(now.description))) return "description";
  if (!keepsAll(was.criteria, now.criteria)) return "criteria";
  if (!isSameSet(checksOf(was), checksOf(now))) return "checks";
  return isSameSet(was.dependsOn, now.dependsOn) ? null : "dependencies";
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

function checksOf(task: Task): string[] {
  return task.checks.map((check) => JSON.stringify(check));
}

function keepsAll(was: string[], now: string[]): boolean {
  return new Set(was).isSubsetOf(new Set(now));
}

function isSameSet(was: string[], now: string[]): boolean {
  return keepsAll(was, now) && keepsAll(now, was);
}
