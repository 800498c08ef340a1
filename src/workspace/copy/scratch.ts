import { hash } from "node:crypto";
import { chmodSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, statOf } from "../paths.ts";

/** A private temporary folder. Those that a killed process left for the same owner are removed first. */
export async function makeScratch(owner: string): Promise<string> {
  const prefix = `goalpost-copy-${hash("sha1", owner).slice(0, 8)}-`;
  for (const name of readdirSync(tmpdir())) {
    const abandoned = name.startsWith(prefix) && hasEnded(Number.parseInt(name.slice(prefix.length), 10));
    if (abandoned) await removeScratch(join(tmpdir(), name));
  }
  return realpathSync(mkdtempSync(join(tmpdir(), `${prefix}${process.pid}-`)));
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

export async function removeScratch(scratch: string): Promise<void> {
  const removeAll = () => rm(scratch, { recursive: true, force: true, maxRetries: 2 });
  await removeAll().catch(() => {
    // Some tools, such as Go's module cache, leave folders that may not be written.
    makeWritable(scratch);
    return removeAll();
  });
}

function makeWritable(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}
