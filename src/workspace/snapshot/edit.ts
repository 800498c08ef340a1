import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Change, Tree } from "../../goal/records.ts";
import { GitError, run } from "../git.ts";
import { foldersOf } from "../paths.ts";
import type { Workspace } from "../types.ts";
import type { Objects } from "./objects.ts";
import { assertInside } from "./restore.ts";
import { compareTrees, type Entry, editTree, entryOf, findFiles, idOf, MODE, modeOf } from "./trees.ts";

export async function compose(objects: Objects, ...[base, edits]: Parameters<Workspace["compose"]>): Promise<Tree> {
  assertInside(edits.keys());
  const entries = new Map<string, Entry | null>();
  const sourceOf = (path: string) => {
    const edit = edits.get(path);
    return edit && "from" in edit ? edit.from : base;
  };
  for (const [source, paths] of Map.groupBy(edits.keys(), sourceOf)) {
    const found = await findFiles(objects, source, paths);
    for (const path of paths) {
      const [edit, entry] = [edits.get(path), found.get(path) ?? null];
      const mode = entry && modeOf(entry) === MODE.executable ? MODE.executable : MODE.file;
      entries.set(path, Buffer.isBuffer(edit) ? entryOf(mode, objects.write("blob", edit)) : edit ? entry : null);
    }
  }
  return editTree(objects, base, entries);
}

/** Where no markers can be written (a binary file, a deleted one, a file against a folder), ours or the edit stays. */
export async function merge(objects: Objects, base: Tree, ours: Tree, theirs: Tree): ReturnType<Workspace["merge"]> {
  const ourChanges = new Map((await compareTrees(objects, base, ours)).map(({ path, after }) => [path, after]));
  const ourFolders = new Set([...ourChanges].flatMap(([path, after]) => (after ? foldersOf(path) : [])));
  const edits = new Map<string, Entry | null>();
  const conflicts: string[] = [];
  for (const change of await compareTrees(objects, base, theirs)) {
    const { path, after } = change;
    const our = ourChanges.get(path);
    if (after && (ourFolders.has(path) || foldersOf(path).some((folder) => ourChanges.get(folder)))) {
      conflicts.push(path);
    } else if (our === undefined || our === after) edits.set(path, after);
    else {
      const { entry, clean } = await mergeFile(objects, our, change);
      // A file of ours that they turned into a folder stays, as its contents were refused above.
      edits.set(path, entry);
      if (!clean) conflicts.push(path);
    }
  }
  return { tree: await editTree(objects, ours, edits), conflicts };
}

async function mergeFile(objects: Objects, ours: Entry | null, { before, after: theirs }: Change) {
  if (!ours || !theirs || [ours, theirs].some((entry) => modeOf(entry) === MODE.symlink)) {
    return { entry: ours ?? theirs, clean: false };
  }
  const mode = modeOf(before && modeOf(before) === modeOf(ours) ? theirs : ours);
  const contents = await objects.readAll([ours, theirs, before ?? ours].map(idOf));
  const cwd = mkdtempSync(join(objects.dir, "merge-"));
  try {
    for (const [name, entry] of Object.entries({ ours, base: before, theirs })) {
      writeFileSync(join(cwd, name), (entry && contents.get(idOf(entry))) ?? "");
    }
    const git = { ...objects.git, cwd };
    // The exit code is the number of conflicts, or 255 for a binary file, which is left as ours.
    const clean = await run(git, ["merge-file", "ours", "base", "theirs"]).then(
      () => true,
      (error) => {
        const conflict = error instanceof GitError && (Number(error.exitCode) < 128 || /binary/.test(error.message));
        if (!conflict || error.exitCode === null) throw error;
        return false;
      },
    );
    return { entry: entryOf(mode, await run(git, ["hash-object", "-w", "--no-filters", "ours"])), clean };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
