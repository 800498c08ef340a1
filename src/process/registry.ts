import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, StorageError } from "../goal/errors.ts";
import { endProcesses, Family } from "./family.ts";
import { type ProcessTable, processTable } from "./table.ts";

/*
 * A scope's record is a file named after the scope and its owner, made before the first child starts. The marks then
 * find every process. Where marks can be hidden, each child also adds "pid time" to the file before its program runs.
 */

const RECORD_NAME = /^scope-(\d+)-of-(.+)$/;
/** `ps` gives whole seconds. No system hands out the same pid twice in this time. */
const START_SLACK_MS = 3000;

/** Returns the record's path. */
export function register(registry: string, scopeId: number): string {
  const record = resolve(registry, `scope-${scopeId}-of-${processTable.get(process.pid)?.identity}`);
  try {
    mkdirSync(registry, { recursive: true, mode: 0o700 });
    writeFileSync(record, "", { mode: 0o600 });
  } catch (error) {
    throw new StorageError(`Cannot write ${record}: ${messageOf(error)}. Free some space, or fix its permissions.`);
  }
  return record;
}

/** Ends what the scopes of dead owners left running, and returns how many processes that was. */
export async function reapAbandoned(registry: string, table: ProcessTable = processTable): Promise<number> {
  const ended = new Set<string>();
  for (const name of recordNames(registry)) {
    const [, scopeId, owner] = RECORD_NAME.exec(name) ?? [];
    if (owner === undefined || table.get(Number.parseInt(owner, 10))?.identity === owner) continue;
    const record = join(registry, name);
    const family = new Family(Number(scopeId));
    for (const leader of livingLeaders(record, table)) family.addGroup(leader, 0);
    await endProcesses(() => {
      const members = family.members(table.all());
      for (const { identity } of members) ended.add(identity);
      return members;
    });
    rmSync(record, { force: true });
  }
  return ended.size;
}

function recordNames(registry: string): string[] {
  return unlessMissing(() => readdirSync(registry)) ?? [];
}

function livingLeaders(record: string, table: ProcessTable): number[] {
  const lines = unlessMissing(() => readFileSync(record, "utf8"))?.matchAll(/^(\d+) (\d+)$/gm) ?? [];
  const times = new Map([...lines].map(([, pid, time]) => [Number(pid), Number(time)]));
  if (times.size === 0) return [];
  return table
    .all()
    .filter(({ pid, startedAt }) => Math.abs(Number(startedAt) - Number(times.get(pid))) < START_SLACK_MS)
    .map(({ pid }) => pid);
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
