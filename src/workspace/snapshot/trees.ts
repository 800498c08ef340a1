import type { Change, Tree } from "../../goal/records.ts";
import { below, foldersOf, pathFromBytes, pathToBytes } from "../paths.ts";
import type { Objects } from "./objects.ts";

/** A git mode and an object id with a space between them, as on either side of a Change. */
export type Entry = string;
/** A folder's entries by name. */
type Folder = Map<string, Entry>;

export const MODE = { file: "100644", executable: "100755", symlink: "120000", folder: "40000" };
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const entryOf = (mode: string, id: string): Entry => `${mode} ${id}`;
export const modeOf = (entry: Entry): string => entry.slice(0, -41);
export const idOf = (entry: Entry): string => entry.slice(-40);
const treeOf = (entry?: Entry): Tree => (entry?.startsWith(MODE.folder) ? idOf(entry) : EMPTY_TREE);
const fileOf = (entry?: Entry): Entry | null => (entry && !entry.startsWith(MODE.folder) ? entry : null);

/** Names are handled here as one character a byte, which is also the order that git sorts them in. */
const NOT_ASCII = /[^\0-\x7f]/;

export function writeTree(objects: Objects, entries: Iterable<[string, Entry]>): Tree {
  const rows = Array.from(entries, ([name, entry]) => {
    const bytes = NOT_ASCII.test(name) ? pathToBytes(name).toString("latin1") : name;
    return { bytes, entry, key: entry.startsWith(MODE.folder) ? `${bytes}/` : bytes };
  }).sort((a, b) => (a.key < b.key ? -1 : 1));
  const content = Buffer.allocUnsafe(rows.reduce((size, row) => size + row.bytes.length + row.entry.length - 19, 0));
  let offset = 0;
  for (const { bytes, entry } of rows) {
    offset += content.write(`${modeOf(entry)} ${bytes}\0`, offset, "latin1");
    offset += content.write(idOf(entry), offset, "hex");
  }
  return objects.write("tree", content);
}

/** The entry that stands for a tree in its parent; none for an empty one, which git does not keep. */
export function folderEntry(tree: Tree): Entry | undefined {
  return tree === EMPTY_TREE ? undefined : entryOf(MODE.folder, tree);
}

function parseTree(content: Buffer = Buffer.alloc(0)): Folder {
  const folder: Folder = new Map();
  const text = content.toString("latin1");
  for (let start = 0; start < text.length; ) {
    const space = text.indexOf(" ", start);
    const end = text.indexOf("\0", space);
    if (space < 0 || end < 0) break;
    const bytes = text.slice(space + 1, end);
    const name = NOT_ASCII.test(bytes) ? pathFromBytes(content.subarray(space + 1, end)) : bytes;
    folder.set(name, entryOf(text.slice(start, space), content.toString("hex", end + 1, end + 21)));
    start = end + 21;
  }
  return folder;
}

async function loadTrees(objects: Objects, trees: Tree[]): Promise<(tree: Tree) => Folder> {
  const contents = await objects.readAll(trees.filter((tree) => tree !== EMPTY_TREE));
  return (tree) => parseTree(contents.get(tree));
}

/** Sorted by path. Only folders that differ are opened, a whole level at a time. */
export async function compareTrees(objects: Objects, from: Tree, to: Tree): Promise<Change[]> {
  const changes: Change[] = [];
  for (let level = from === to ? [] : [{ path: "", from, to }]; level.length > 0; ) {
    const open = await loadTrees(
      objects,
      level.flatMap((pair) => [pair.from, pair.to]),
    );
    const next: typeof level = [];
    for (const pair of level) {
      const note = (name: string, old?: Entry, now?: Entry) => {
        if (old === now) return;
        const path = below(pair.path, name);
        if (treeOf(old) !== treeOf(now)) next.push({ path, from: treeOf(old), to: treeOf(now) });
        if (fileOf(old) !== fileOf(now)) changes.push({ path, before: fileOf(old), after: fileOf(now) });
      };
      const [before, after] = [open(pair.from), open(pair.to)];
      for (const [name, entry] of before) note(name, entry, after.get(name));
      for (const [name, entry] of after) if (!before.has(name)) note(name, undefined, entry);
    }
    level = next;
  }
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export async function allFiles(objects: Objects, tree: Tree): Promise<Map<string, Entry>> {
  const added = await compareTrees(objects, EMPTY_TREE, tree);
  return new Map(added.map(({ path, after }) => [path, after ?? ""]));
}

function split(path: string): [folder: string, name: string] {
  const slash = path.lastIndexOf("/");
  return [path.slice(0, Math.max(slash, 0)), path.slice(slash + 1)];
}

/** The root and every folder on the way to the paths, parents first. One that the tree lacks is empty. */
async function openFolders(objects: Objects, tree: Tree, paths: string[]): Promise<Map<string, Folder>> {
  const folders = new Map([["", (await loadTrees(objects, [tree]))(tree)]]);
  const byDepth = Map.groupBy(new Set(paths.flatMap(foldersOf)), (path) => path.split("/").length);
  const treeAt = (path: string) => treeOf(entryAt(folders, path));
  for (const level of byDepth.values()) {
    const open = await loadTrees(objects, level.map(treeAt));
    for (const path of level) if (path !== "") folders.set(path, open(treeAt(path)));
  }
  return folders;
}

function entryAt(folders: Map<string, Folder>, path: string): Entry | undefined {
  const [folder, name] = split(path);
  return folders.get(folder)?.get(name);
}

/** The entries of those paths that are files in the tree. */
export async function findFiles(objects: Objects, tree: Tree, paths: string[]): Promise<Map<string, Entry>> {
  const folders = await openFolders(objects, tree, paths);
  const found = new Map<string, Entry>();
  for (const path of paths) {
    const entry = fileOf(entryAt(folders, path));
    if (entry) found.set(path, entry);
  }
  return found;
}

/** A file that is set pushes out a folder of its name, or a file where one of its folders must be. */
export async function editTree(objects: Objects, base: Tree, edits: Map<string, Entry | null>): Promise<Tree> {
  const folders = await openFolders(objects, base, [...edits.keys()]);
  for (const [path, entry] of edits) {
    const [folder, name] = split(path);
    if (entry) folders.get(folder)?.set(name, entry);
    else if (fileOf(entryAt(folders, path))) folders.get(folder)?.delete(name);
  }
  let tree = base;
  for (const [path, folder] of [...folders].reverse()) {
    tree = writeTree(objects, folder);
    if (path === "" || edits.get(path)) continue;
    const [parent, name] = split(path);
    const entry = folderEntry(tree);
    if (entry) folders.get(parent)?.set(name, entry);
    else if (!fileOf(entryAt(folders, path))) folders.get(parent)?.delete(name);
  }
  return tree;
}
