import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../goal/errors.ts";
import type { Tree } from "../../goal/records.ts";
import { foldersOf, hasRealFolders, ifReachable, native, statOf } from "../paths.ts";
import type { Objects } from "./objects.ts";
import { DRAFT_NAME } from "./scan.ts";
import { type Entry, findFiles, idOf, MODE, modeOf } from "./trees.ts";

export function assertInside(paths: Iterable<string>): void {
  for (const path of paths) {
    if (/(^|\/)(\.{0,2}|\.git)(\/|$)|\0/.test(path)) {
      throw new InputError(`${JSON.stringify(path)} is not the path of a file inside the workspace.`);
    }
  }
}

export async function restoreFiles(objects: Objects, dir: string, tree: Tree, paths: string[]): Promise<void> {
  assertInside(paths);
  const wanted = await findFiles(objects, tree, paths);
  for (const path of paths) if (!wanted.has(path)) removeFile(dir, path);
  await writeFiles(objects, dir, wanted);
}

export async function writeFiles(objects: Objects, dir: string, files: Map<string, Entry>): Promise<void> {
  const byObject = Map.groupBy(files, ([, entry]) => idOf(entry));
  const ready = new Set<string>();
  for await (const [id, content] of objects.read(byObject.keys())) {
    for (const [path, entry] of byObject.get(id) ?? []) {
      for (const folder of foldersOf(path)) {
        if (!ready.has(folder)) makeRealFolder(`${dir}/${folder}`);
        ready.add(folder);
      }
      writeFile(`${dir}/${path}`, modeOf(entry), content);
    }
  }
}

/** Whatever else has the name, such as a symlink to somewhere outside, gives way. */
function makeRealFolder(path: string): void {
  const stats = statOf(path);
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) chmodSync(native(path), stats.mode | 0o700);
    return;
  }
  if (stats) unlinkSync(native(path));
  mkdirSync(native(path));
}

/** By renaming, so that a crash or a full disk leaves the old file whole, and a link to it is not written through. */
function writeFile(path: string, mode: string, content: Buffer): void {
  const draft = native(`${dirname(path)}/${DRAFT_NAME}`);
  const old = statOf(path);
  rmSync(draft, { force: true, recursive: true });
  try {
    if (mode === MODE.symlink) symlinkSync(content, draft);
    else {
      const executable = mode === MODE.executable;
      // Git keeps only the executable bit; a private file must stay private.
      const access = old?.isFile() ? (old.mode & 0o666) | 0o600 : 0o666;
      writeFileSync(draft, content, { flag: "wx", mode: access | (executable ? (access & 0o444) >> 2 : 0) });
    }
    if (old?.isDirectory()) rmSync(native(path), { recursive: true });
    renameSync(draft, native(path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function removeFile(dir: string, path: string): void {
  const stats = hasRealFolders(dir, path) ? statOf(`${dir}/${path}`) : undefined;
  if (!stats || stats.isDirectory()) return;
  const folders = foldersOf(path).map((folder) => `${dir}/${folder}`);
  for (const folder of folders) makeRealFolder(folder);
  unlinkSync(native(`${dir}/${path}`));
  for (const folder of folders.reverse().map(native)) {
    if (ifReachable(() => readdirSync(folder))?.length !== 0) break;
    rmdirSync(folder);
  }
}
