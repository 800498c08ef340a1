import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeWhole } from "../storage.ts";
import type { Memo } from "./scan.ts";

// Memos spare a later process from reading every file again. They only save time, so losing them is no fault.

const WORTH_KEEPING = 200;

export function loadMemos(file: string): Memo[] {
  try {
    return JSON.parse(gunzipSync(readFileSync(file)).toString());
  } catch {
    return [];
  }
}

export function saveMemos(file: string, memos: Memo[]): void {
  if (memos.length < WORTH_KEEPING) return;
  try {
    writeWhole(file, gzipSync(JSON.stringify(memos), { level: 1 }));
  } catch {
    // A full disk must not keep the workspace from closing.
  }
}
