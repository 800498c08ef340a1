import { constants, copyFileSync, linkSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type Git, GitError, type Location, orNo, run } from "../git.ts";
import { codeOf, ifReachable, statOf } from "../paths.ts";
import { writeWhole } from "../storage.ts";
import type { Objects } from "./objects.ts";

const MOST_COPIED_BYTES = 64 << 20;

/**
 * Makes the user's objects the store's own by hard links, which take no space and outlive `git gc` or the loss of
 * `.git`. Where links cannot be made, a small repository is copied and a large one is only pointed to.
 * Returns the committed tree of the workspace, if there is one that the store can use.
 */
export async function borrowObjects(objects: Objects, git: Git, location: Location): Promise<string | null> {
  const tree = await run(git, ["rev-parse", "--quiet", "--verify", `HEAD:${location.prefix}`]).catch(orNo);
  if (tree?.length !== 40) return null;
  const [from, to] = [join(location.commonDir, "objects"), join(objects.dir, "objects")];
  const unlinked: string[] = [];
  for (const folder of readdirSync(from).filter((name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
    mkdirSync(join(to, folder), { recursive: true });
    for (const name of ifReachable(() => readdirSync(join(from, folder))) ?? []) {
      const path = `${folder}/${name}`;
      if (/^[0-9a-f]{38}$|^[^.].*\.(pack|idx)$/.test(name) && !link(`${from}/${path}`, `${to}/${path}`))
        unlinked.push(path);
    }
  }
  const bytes = unlinked.reduce((sum, path) => sum + Math.max(statOf(join(from, path))?.size ?? 0, 4096), 0);
  if (bytes > MOST_COPIED_BYTES) writeWhole(join(to, "info/alternates"), `${from}\n`);
  else for (const path of unlinked) ifReachable(() => copy(join(from, path), join(to, path)));
  return tree;
}

function link(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    return codeOf(error) === "EEXIST";
  }
}

function copy(from: string, to: string): void {
  const draft = `${to}.${process.pid}`;
  copyFileSync(from, draft, constants.COPYFILE_FICLONE);
  renameSync(draft, to);
}

/** The objects of the borrowed tree that the store can really read, which in a partial clone is not all. */
export async function borrowedIds(objects: Objects, tree: string | null): Promise<Set<string>> {
  if (tree === null) return new Set();
  try {
    const args = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", tree];
    return new Set((await run(objects.git, args)).split("\n"));
  } catch (error) {
    if (error instanceof GitError) return new Set();
    throw error;
  }
}
