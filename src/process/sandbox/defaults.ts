import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import { findProgram } from "../program.ts";
import type { Confinement, Env } from "../types.ts";
import { commandSockets, credentials, packageCaches, temporaryFolders } from "./places.ts";
import { ensurePresent } from "./present.ts";
import { contains, realPath } from "./rules.ts";

export interface ConfinementRequest extends Partial<Confinement> {
  workspace: string;
  env: Env;
}

/** What was asked for, with the workspace, temporary folders and package caches writable, and credentials hidden. */
export function defaultConfinement({ workspace, env, ...asked }: ConfinementRequest): Confinement {
  const writable = real([workspace, ...(asked.writable ?? [])]);
  const home = realPath(homeOf(env));
  const isInstalled = (program: string) => findProgram(program, env) !== null || existsSync(join(workspace, program));
  const caches = packageCaches(env).flatMap(({ programs, folders }) =>
    programs.some(isInstalled) ? folders : folders.filter((folder) => existsSync(folder)),
  );
  // The home folder needs a rule of its own for when it lies in a temporary folder.
  const readOnly = writable.some((path) => contains(path, home)) ? [] : [home];
  readOnly.push(...gitControls(workspace), ...(asked.readOnly ?? []));
  // A missing hooks folder could be made from inside.
  for (const path of readOnly) if (basename(path) === "hooks" && existsSync(dirname(path))) ensurePresent(path);
  const secrets = real([...credentials(env), ...commandSockets(env)]).filter((path) => !writable.includes(path));
  return {
    writable: real([...writable, ...temporaryFolders(env), ...caches]),
    readOnly: real(readOnly),
    hidden: real([...secrets, ...(asked.hidden ?? [])]),
  };
}

/** In a linked worktree `.git` is a file, which says where the hooks and the config are. */
function gitControls(workspace: string): string[] {
  const git = join(workspace, ".git");
  if (existsSync(join(git, "HEAD"))) return controlsIn(git);
  return existsSync(git) ? [git] : [];
}

/** Each submodule has its own, in a folder under `modules` that is named by its path. */
function controlsIn(git: string): string[] {
  const worktreeConfig = [join(git, "config.worktree")].filter((path) => existsSync(path));
  return [join(git, "hooks"), join(git, "config"), ...worktreeConfig, ...submoduleControls(join(git, "modules"))];
}

function submoduleControls(folder: string): string[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  if (existsSync(join(folder, "HEAD"))) return controlsIn(folder);
  return readdirSync(folder).flatMap((name) => submoduleControls(join(folder, name)));
}

/** Links are followed now, before an agent has had the chance to redirect them. */
function real(paths: string[]): string[] {
  return [...new Set(paths.map((path) => realPath(path)))];
}
