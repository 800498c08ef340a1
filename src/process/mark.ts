import { randomInt } from "node:crypto";
import type { ProcessEntry } from "./table.ts";

/*
 * Every child carries two marks that its descendants inherit, each naming the scope and the child.
 * One is a variable. The other is an enormous limit on resident memory, which Linux does not enforce but shows to all:
 * it outlasts `env -i`, `setsid` and a daemon that overwrites its environment with a title.
 */

export const CHILDREN_PER_SCOPE = 2 ** 20;

export function newScopeId(): number {
  return randomInt(2 ** 20, 2 ** 32);
}

export function markVariable(scopeId: number): string {
  return `GOALPOST_SCOPE_${scopeId}`;
}

export function markLimit(scopeId: number, child: number): number {
  return scopeId * CHILDREN_PER_SCOPE + child;
}

/** The number of the child that a process descends from, if it bears a mark of this scope. */
export function markedChild(entry: ProcessEntry, scopeId: number): number | undefined {
  const limit = entry.residentLimit() ?? 0;
  if (Math.floor(limit / CHILDREN_PER_SCOPE) === scopeId) return limit % CHILDREN_PER_SCOPE;
  const value = entry.variable(markVariable(scopeId));
  return value === undefined ? undefined : Number(value);
}
