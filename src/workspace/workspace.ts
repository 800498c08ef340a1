import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../goal/env.ts";
import { type Git, GitError, locate, realFolder, userGit } from "./git.ts";
import { ifReachable } from "./paths.ts";
import { borrowedIds, borrowObjects } from "./snapshot/borrow.ts";
import { compose, merge } from "./snapshot/edit.ts";
import { freezeRules } from "./snapshot/ignore-rules.ts";
import { loadMemos, saveMemos } from "./snapshot/memos.ts";
import { Objects } from "./snapshot/objects.ts";
import { restoreFiles } from "./snapshot/restore.ts";
import { Scanner } from "./snapshot/scan.ts";
import { Selection, type Wishes } from "./snapshot/selection.ts";
import { snapshotsIn } from "./snapshots.ts";
import { frozen, onDisk, oneAtATime } from "./storage.ts";
import type { Workspace } from "./types.ts";

export interface WorkspaceOptions extends Wishes {
  dir: string;
  /** The goal's private folder. Workspaces that share it share their snapshots and ignore rules. */
  stateDir: string;
  env: Env;
  /** Tells apart the workspaces of one goal. */
  name?: string;
  /** Absolute paths that are no part of the workspace even if they lie in it. `stateDir` never is. */
  exclude?: string[];
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { name = "main", exclude = [] } = options;
  const dir = realFolder(options.dir);
  const stateDir = resolve(options.stateDir);
  const git = userGit(dir, options.env);
  const objects = new Objects(stateDir, git.env);
  const start = await onDisk(stateDir, () => frozen(join(objects.dir, "start.json"), () => begin(objects, git)));

  const memoFile = join(objects.dir, "memos", encodeURIComponent(name));
  const excluded = [stateDir, ...exclude].map((path) => ifReachable(() => realpathSync.native(path)) ?? resolve(path));
  const scanner = new Scanner(dir, objects, new Selection(start.rules, options), excluded, loadMemos(memoFile));
  const inTurn = oneAtATime();
  let first = true;

  const snapshot = () =>
    inTurn(() =>
      onDisk(stateDir, async () => {
        if (first) objects.borrowed = await borrowedIds(objects, start.committed);
        const tree = await scanner.scan();
        first = false;
        objects.borrowed.clear();
        return tree;
      }),
    );

  return {
    dir,
    ...snapshotsIn(objects),
    snapshot,
    compose: (base, edits) => onDisk(stateDir, () => compose(objects, base, edits)),
    merge: (base, ours, theirs) => onDisk(stateDir, () => merge(objects, base, ours, theirs)),
    restore: (tree, paths) => inTurn(() => onDisk(dir, () => restoreFiles(objects, dir, tree, paths))),
    async copy(tree) {
      const [{ copyTree }, location, current] = await Promise.all([
        import("./copy/copy.ts"),
        locateUsable(git),
        snapshot(),
      ]);
      const leftOut = await inTurn(async () => scanner.leftOut());
      return copyTree(objects, tree, { dir, current, leftOut, location });
    },
    close: () => inTurn(async () => saveMemos(memoFile, [...scanner.memos()])),
  };
}

/** What is settled once, before any agent has run. */
async function begin(objects: Objects, git: Git) {
  objects.create();
  const location = await locateUsable(git);
  const [rules, committed] = await Promise.all([
    freezeRules(git, location),
    location && borrowObjects(objects, git, location),
  ]);
  return { rules, committed };
}

/** Snapshots need no repository, so one that git will not open counts as none. */
function locateUsable(git: Git) {
  return locate(git).catch((error) => {
    if (error instanceof GitError) return null;
    throw error;
  });
}
