import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, StorageError } from "../goal/errors.ts";
import { codeOf } from "./paths.ts";

const DISK_FULL = /\bENOSPC\b|\bEDQUOT\b|No space left on device|Disk quota exceeded|out of diskspace/i;

export function isDiskFull(error: unknown): boolean {
  return DISK_FULL.test(messageOf(error));
}

/** Runs the action, and turns a failure of the disk into a StorageError that names the folder. */
export async function onDisk<T>(folder: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if (cause instanceof StorageError || !(isDiskFull(cause) || /^E[A-Z]+$/.test(codeOf(cause)))) throw cause;
    const fix = isDiskFull(cause) ? "The disk is full. Free some space" : "Put that right";
    throw new StorageError(`Cannot write in ${folder} (${messageOf(cause)}). ${fix}, then run \`goal resume\`.`, {
      cause,
    });
  }
}

export function damaged(place: string, what: string): StorageError {
  return new StorageError(
    `The snapshots in ${place} are damaged: ${what}. Your files are untouched. Run \`goal clear\` and start again.`,
  );
}

/** No reader, and no crash, ever finds half of the file. */
export function writeWhole(file: string, content: string | Buffer, publish = renameSync, flush = false): void {
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    publish(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The value that the first caller made, kept in the file for all who come later. */
export async function frozen<T>(file: string, make: () => Promise<T>): Promise<T> {
  if (!existsSync(file)) {
    const content = JSON.stringify(await make());
    try {
      writeWhole(file, content, linkSync, true);
    } catch (error) {
      // Another caller came first, or this file system has no hard links.
      if (!existsSync(file)) writeWhole(file, content, renameSync, true);
      else if (codeOf(error) !== "EEXIST") throw error;
    }
  }
  const text = readFileSync(file, "utf8");
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(dirname(file), `${file} cannot be read`);
  }
}

/** Returns a function that runs each action only after the earlier ones have ended. */
export function oneAtATime(): <T>(action: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (action) => {
    const result = last.then(action, action);
    last = result;
    return result;
  };
}
