import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Confinement } from "../types.ts";

export type Access = keyof Confinement;

export interface Rule {
  path: string;
  access: Access;
}

const MAX_LINKS = 40;

/** One rule for each real path, the general before the specific. Of two for the same path, the stricter stays. */
export function rulesOf(confinement: Confinement): Rule[] {
  const byPath = new Map<string, Access>();
  for (const access of ["writable", "readOnly", "hidden"] as const) {
    for (const path of confinement[access]) byPath.set(realPath(path), access);
  }
  return inOrder([...byPath].map(([path, access]) => ({ path, access })));
}

export function inOrder(rules: Rule[]): Rule[] {
  return rules.toSorted((a, b) => a.path.length - b.path.length);
}

export function accessAt(rules: Rule[], path: string): Access {
  return rules.findLast((rule) => contains(rule.path, path))?.access ?? "readOnly";
}

export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The folders above a rule that could be renamed to put something else at its path. */
export function movableParents(rules: Rule[]): string[] {
  const parents = new Set<string>();
  for (const { path } of rules) {
    for (let parent = dirname(path); parent !== dirname(parent); parent = dirname(parent)) {
      if (accessAt(rules, parent) === "writable" && !rules.some((rule) => rule.path === parent)) parents.add(parent);
    }
  }
  return [...parents];
}

export function mayRead(confinement: Confinement | null, path: string): boolean {
  return !confinement || accessAt(rulesOf(confinement), realPath(path)) !== "hidden";
}

export function mayWrite(confinement: Confinement | null, path: string): boolean {
  return !confinement || accessAt(rulesOf(confinement), realPath(path)) === "writable";
}

/** Where a write to the path would land, also if it does not exist yet or is a link to something that does not. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (path === dirname(path)) return path;
    const parent = realPath(dirname(path), links);
    const entry = join(parent, basename(path));
    const target = links < MAX_LINKS ? linkTarget(entry) : undefined;
    if (target === undefined) return entry;
    return realPath(isAbsolute(target) ? target : `${parent}/${target}`, links + 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
