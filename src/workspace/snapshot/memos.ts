import { readFileSync, type Stats } from "node:fs";
import { writeWhole } from "../storage.ts";
import type { Entry } from "./trees.ts";

/** No program can set a change time back. The rest is for file systems that keep no true one. */
export type Stamp = Pick<Stats, "ctimeMs" | "mtimeMs" | "size" | "ino">;

/** None for a file that changed within the current tick of the file system's clock: it could change again unseen. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats, now: number): Stamp | undefined {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 25;
  return ctimeMs < now - tickMs ? { ctimeMs, mtimeMs, size, ino } : undefined;
}

export function isUnchanged(then: Stamp | undefined, now: Stats | undefined): boolean {
  if (!then || !now) return false;
  return then.ctimeMs === now.ctimeMs && then.mtimeMs === now.mtimeMs && then.size === now.size && then.ino === now.ino;
}

/** What a file held when it had this stamp. It spares the next process a read, so losing it is no fault. */
export type Memo = [path: string, stamp: Stamp, entry: Entry];

/** A smaller file is read as quickly as its memo. */
export const SMALLEST_MEMOIZED = 16 << 10;

export function loadMemos(file: string): Memo[] {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return [];
  }
}

export function saveMemos(file: string, memos: Memo[]): void {
  try {
    if (memos.length > 0) writeWhole(file, JSON.stringify(memos));
  } catch {
    // A full disk must not keep the workspace from closing.
  }
}
