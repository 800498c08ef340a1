import { closeSync, constants, openSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { InputError } from "../../goal/errors.ts";
import type { Tree } from "../../goal/records.ts";
import { below, ifReachable, native, pathFromBytes, statOf } from "../paths.ts";
import { isUnchanged, type Memo, SMALLEST_MEMOIZED, type Stamp, stampOf } from "./memos.ts";
import type { Objects } from "./objects.ts";
import type { Reach, Selection } from "./selection.ts";
import { type Entry, entryOf, folderEntry, idOf, MODE, writeTree } from "./trees.ts";

/** The name under which a restored file is written before it takes its place. */
export const DRAFT_NAME = ".goalpost-draft";
const LARGEST_IN_MEMORY = 8 << 20;
const LONGEST_BLOCK_MS = 50;

/** A file or folder as it was last seen. */
interface Seen {
  name: string;
  /** Absolute. */
  path: string;
  stamp: Stamp | undefined;
  entry: Entry | undefined;
}

interface SeenFolder extends Seen {
  reach: Reach;
  files: Seen[];
  folders: SeenFolder[];
  leftOut: string[];
}

/** Walks a folder and stores it as a tree. Only what has changed since the last walk is listed or read again. */
export class Scanner {
  readonly #objects: Objects;
  readonly #selection: Selection;
  readonly #excluded: Set<string>;
  readonly #root: SeenFolder;
  readonly #memos: Map<string, Memo>;
  #startedAt = 0;
  #breathedAt = 0;

  constructor(dir: string, objects: Objects, selection: Selection, excluded: string[], memos: Memo[]) {
    this.#objects = objects;
    this.#selection = selection;
    this.#excluded = new Set(excluded);
    this.#root = unseenFolder("", dir, "open");
    this.#memos = new Map(memos.map((memo) => [memo[0], memo]));
  }

  /** One call at a time. */
  async scan(): Promise<Tree> {
    const { path } = this.#root;
    if (!statOf(path)?.isDirectory())
      throw new InputError(`The folder ${path} is gone. Put it back, or clear the goal.`);
    this.#startedAt = Date.now();
    this.#breathedAt = performance.now();
    try {
      await this.#scanFolder(this.#root);
    } catch (error) {
      // Folders may now hold changes that their trees lack.
      Object.assign(this.#root, unseenFolder("", path, "open"));
      throw error;
    }
    this.#memos.clear();
    return this.#root.entry ? idOf(this.#root.entry) : writeTree(this.#objects, []);
  }

  /** What the last scan passed over: ignored files, and folders with nothing in the snapshot. */
  leftOut(folder = this.#root): string[] {
    const inner = folder.folders.flatMap((child) => (child.entry ? this.leftOut(child) : [this.#relative(child)]));
    return [...folder.leftOut.map((name) => below(this.#relative(folder), name)), ...inner];
  }

  *memos(folder = this.#root): Generator<Memo> {
    for (const file of folder.files) {
      if (file.entry && file.stamp && file.stamp.size >= SMALLEST_MEMOIZED)
        yield [this.#relative(file), file.stamp, file.entry];
    }
    for (const child of folder.folders) yield* this.memos(child);
  }

  #relative(seen: Seen): string {
    return seen.path.slice(this.#root.path.length + 1);
  }

  async #scanFolder(folder: SeenFolder): Promise<void> {
    if (performance.now() - this.#breathedAt > LONGEST_BLOCK_MS) {
      await breathe();
      this.#breathedAt = performance.now();
    }
    const stats = statOf(folder.path);
    let changed = !isUnchanged(folder.stamp, stats);
    if (changed) {
      this.#list(folder, stats?.isDirectory() ? entriesOf(folder.path) : []);
      folder.stamp = stats && stampOf(stats, this.#startedAt);
    }
    for (const file of folder.files) {
      const now = statOf(file.path);
      if (isUnchanged(file.stamp, now)) continue;
      const entry = now && (await this.#store(file.path, now));
      changed ||= entry !== file.entry;
      file.entry = entry;
      file.stamp = now && stampOf(now, this.#startedAt);
    }
    for (const child of folder.folders) {
      const before = child.entry;
      await this.#scanFolder(child);
      changed ||= child.entry !== before;
    }
    if (!changed) return;
    const entries: [string, Entry][] = [];
    for (const { name, entry } of [...folder.files, ...folder.folders]) if (entry) entries.push([name, entry]);
    folder.entry = entries.length > 0 ? folderEntry(writeTree(this.#objects, entries)) : undefined;
  }

  #list(folder: SeenFolder, entries: Listed[]): void {
    const relative = this.#relative(folder);
    const names = entries.map(({ name }) => name);
    const reach = this.#selection.reachGiven(relative, folder.reach, names);
    const files = new Map(folder.files.map((file) => [file.name, file]));
    const folders = new Map(folder.folders.map((child) => [child.name, child]));
    Object.assign(folder, { files: [], folders: [], leftOut: [] });
    for (const { name, isFolder } of entries) {
      const path = `${folder.path}/${name}`;
      if (name === ".git" || name === DRAFT_NAME || this.#excluded.has(path)) continue;
      const inner = below(relative, name);
      const childReach = isFolder ? this.#selection.reach(inner, reach) : undefined;
      if (childReach) {
        const known = folders.get(name);
        folder.folders.push(known?.reach === childReach ? known : unseenFolder(name, path, childReach));
      } else if (!isFolder && this.#selection.includes(inner, reach)) {
        const [, stamp, entry] = this.#memos.get(inner) ?? [];
        folder.files.push(files.get(name) ?? { name, path, stamp, entry });
      } else folder.leftOut.push(name);
    }
  }

  /** Undefined for what git cannot hold: a pipe, a socket, a device, or a file that may not be read. */
  async #store(path: string, stats: Stats): Promise<Entry | undefined> {
    if (stats.isSymbolicLink()) {
      const target = ifReachable(() => readlinkSync(native(path), "buffer"));
      return target && entryOf(MODE.symlink, this.#objects.write("blob", target));
    }
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const file = stats.isFile() ? ifReachable(() => openSync(native(path), flags)) : undefined;
    if (file === undefined) return undefined;
    try {
      const large = stats.size > LARGEST_IN_MEMORY;
      const id = large
        ? await this.#objects.writeLarge(file, stats.size)
        : this.#objects.write("blob", readFileSync(file));
      return entryOf(stats.mode & 0o100 ? MODE.executable : MODE.file, id);
    } finally {
      closeSync(file);
    }
  }
}

function unseenFolder(name: string, path: string, reach: Reach): SeenFolder {
  return { name, path, stamp: undefined, entry: undefined, reach, files: [], folders: [], leftOut: [] };
}

interface Listed {
  name: string;
  isFolder: boolean;
}

function entriesOf(path: string): Listed[] {
  const listed = ifReachable(() => readdirSync(native(path), { withFileTypes: true })) ?? [];
  if (!listed.some(({ name }) => name.includes("\uFFFD"))) {
    return listed.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  }
  const exact = ifReachable(() => readdirSync(native(path), { withFileTypes: true, encoding: "buffer" })) ?? [];
  return exact.map((entry) => ({ name: pathFromBytes(entry.name), isFolder: entry.isDirectory() }));
}
