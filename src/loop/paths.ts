import { isAbsolute, relative } from "node:path";
import type { Lane } from "../goal/lane.ts";
import type { GoalState } from "../goal/state.ts";
import { isNotes } from "../tasks/memory.ts";
import { globMatcher } from "../verify/globs.ts";
import { foldersOf } from "../workspace/paths.ts";

/* What each path in the workspace is to the goal. */

type Matcher = (path: string) => boolean;

const PLAN_FILES = /^(implementation_plan|fix_plan|plan)\.md$/i;

/** The goal file's path in the workspace; null if there is none, or it lies outside. */
export function goalFilePath({ spec, folder }: GoalState): string | null {
  const path = spec.file && relative(folder, spec.file);
  return path && !path.startsWith("../") && !isAbsolute(path) ? path : null;
}

export function protectedMatcher(state: GoalState): Matcher {
  const goalFile = goalFilePath(state);
  const matches = globMatcher(state.spec.protect);
  return (path) => path === goalFile || matches(path);
}

export function plannerMayWrite({ spec }: GoalState, path: string): boolean {
  return path === spec.tasksFile || /^specs\/.*\.md$/i.test(path);
}

/** A file in which a `STATUS: COMPLETE` line is a claim. */
export function isPlanFile(state: GoalState, path: string): boolean {
  return path === state.spec.tasksFile || path === goalFilePath(state) || PLAN_FILES.test(path);
}

/** Notes and the task list tell of the work, and are not the work. */
export function isBookkeeping({ spec }: GoalState, path: string): boolean {
  return path === spec.tasksFile || isNotes(path);
}

/** What the checks wrote. */
export function artifactMatcher({ artifacts }: Lane): Matcher {
  const known = new Set(artifacts);
  return (path) => known.has(path) || (known.size > 0 && folderPrefixes(path).some((folder) => known.has(folder)));
}

/** The folders above a path, outermost first, each with its closing slash. */
export function folderPrefixes(path: string): string[] {
  return foldersOf(path).map((folder) => `${folder}/`);
}
