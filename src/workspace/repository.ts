// Not `globSync` by name: Node 20 would fail on that before the library could say that it is too old.
import fs, { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import { GitError, type Location, locate, realFolder, records, run, userGit } from "./git.ts";
import { statOf } from "./paths.ts";
import { addWorktree, removeWorktree, switchBranch } from "./repository/branches.ts";
import { Committer } from "./repository/commit.ts";
import { branchOf, type Checkout, headOf, obstacle, resolveCommit } from "./repository/head.ts";
import { REWIND } from "./repository/scripts.ts";
import { frozenGit, readSettings } from "./repository/settings.ts";
import { uncommittedPaths } from "./repository/uncommitted.ts";
import { frozen, onDisk, oneAtATime } from "./storage.ts";
import type { Repository } from "./types.ts";

/** Null outside a git repository, and in one that did not exist when `stateDir` was first used: an agent made that. */
export async function openRepository(options: { dir: string; stateDir: string; env: Env }): Promise<Repository | null> {
  const live = userGit(realFolder(options.dir), options.env);
  const location = await locate(live).catch((error) => {
    throw error instanceof GitError ? new InputError(`Git cannot open this repository: ${error.message}`) : error;
  });
  const folder = resolve(options.stateDir, "repository");
  const settings = await onDisk(folder, () =>
    frozen(join(folder, "settings.json"), async () => location && readSettings(live, location)),
  );
  if (!location || !settings) return null;

  const freeze = (place: Location) => frozenGit(userGit(place.root, live.env), place, settings, folder);
  const checkout: Checkout = { ...location, git: await onDisk(folder, () => freeze(location)) };
  const committer = new Committer(checkout, live, settings, folder);
  const worktrees = { checkout, live, scratch: folder, freeze };
  const inTurn = oneAtATime();
  const change = <T>(dir: string, action: () => Promise<T>) => inTurn(() => onDisk(dir, action));

  return {
    paths: gitPaths(location),
    branch: () => branchOf(checkout),
    head: () => headOf(checkout),
    uncommitted: () => uncommittedPaths(checkout),
    commit: (paths, message) => inTurn(() => committer.commit(paths, message)),
    rewind: (commit) => change(location.gitDir, () => rewind(checkout, commit)),
    switchTo: (branch) => change(location.root, () => switchBranch(checkout, branch)),
    addWorktree: (dir, branch) => change(dir, () => addWorktree(worktrees, dir, branch)),
    removeWorktree: (dir, branch) => change(dir, () => removeWorktree(worktrees, dir, branch)),
    close: () => inTurn(async () => committer.close()),
    async history(count) {
      const head = await headOf(checkout);
      return head ? records(checkout.git, ["log", "-z", "--format=%s", `--max-count=${count}`, head, "--"]) : [];
    },
  };
}

async function rewind(checkout: Checkout, commit: string | null): Promise<void> {
  const head = await headOf(checkout);
  if (head === null || head === commit) return;
  const target = commit === null ? "" : await resolveCommit(checkout.git, commit);
  const why = target === null ? `There is no commit ${commit}.` : await obstacle(checkout);
  if (why) throw new InputError(`Cannot take back the commits up to ${head}. ${why}`);
  await run(checkout.git, ["-c", REWIND, "sh", head, target ?? ""], { program: "/bin/sh" });
}

function gitPaths({ root, gitDir, commonDir }: Location): Repository["paths"] {
  const modules = join(commonDir, "modules");
  const skipHistory = (path: string) => /(^|\/)(objects|refs|logs|lfs)$/.test(path);
  const submodules = existsSync(modules)
    ? fs.globSync("**/{config,hooks}", { cwd: modules, exclude: skipHistory })
    : [];
  // In a linked worktree these say which config and hooks apply.
  const pointers = [join(root, ".git"), join(gitDir, "commondir"), join(gitDir, "config.worktree")];
  return {
    writable: [...new Set([gitDir, commonDir])],
    readOnly: [
      join(commonDir, "hooks"),
      join(commonDir, "config"),
      ...pointers.filter((path) => statOf(path)?.isFile()),
      ...submodules.map((path) => join(modules, path)),
    ],
  };
}
