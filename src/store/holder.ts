import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { isBusy, openSqlite } from "./database.ts";

/** Long enough to outlast another process's look at the lock. */
const PATIENCE_MS = 250;

/** Takes a goal's lock, which the system frees however this process ends. Null if it is taken. */
export function hold(lockPath: string): { release(): void } | null {
  mkdirSync(dirname(lockPath), { recursive: true, mode: 0o700 });
  const lock = openSqlite(lockPath, { timeout: PATIENCE_MS });
  if (succeeds(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")) return { release: () => lock.close() };
  lock.close();
  return null;
}

export function isHeld(lockPath: string): boolean {
  if (!existsSync(lockPath)) return false;
  const lock = openSqlite(lockPath, { readOnly: true });
  try {
    return !succeeds(lock, "PRAGMA user_version");
  } finally {
    lock.close();
  }
}

function succeeds(lock: DatabaseSync, sql: string): boolean {
  try {
    lock.exec(sql);
    return true;
  } catch (error) {
    if (isBusy(error)) return false;
    throw error;
  }
}
