import { setTimeout as sleep } from "node:timers/promises";
import { markedChild } from "./mark.ts";
import type { ProcessEntry } from "./table.ts";

const GRACE_MS = 400;
/** A process that is stuck in the kernel outlasts even SIGKILL, and must not hold up the goal. */
const GIVE_UP_MS = 3000;

export interface Member extends ProcessEntry {
  /** The number of the child that it descends from. */
  child: number;
}

/** Picks a scope's processes out of the table: by mark, by process group, by descent, or from having seen them. */
export class Family {
  private readonly scopeId: number;
  private readonly groups = new Map<number, { child: number; leaderEnded: boolean }>();
  private known = new Map<string, Member>();
  private endedCpuMs = 0;

  constructor(scopeId: number) {
    this.scopeId = scopeId;
  }

  addGroup(leader: number, child: number): void {
    this.groups.set(leader, { child, leaderEnded: false });
  }

  leaderEnded(leader: number): void {
    const group = this.groups.get(leader);
    if (group && send(-leader, 0)) group.leaderEnded = true;
    else this.groups.delete(leader);
  }

  members(table: ProcessEntry[]): Member[] {
    this.forgetFreedGroups(table);
    const found = new Map<number, Member>();
    const offspring = Map.groupBy(table, (entry) => entry.parent);
    const add = (entry: ProcessEntry, child: number | undefined) => {
      if (child !== undefined && entry.pid !== process.pid) found.set(entry.pid, { ...entry, child });
    };
    for (const entry of table) {
      add(
        entry,
        (this.known.get(entry.identity) ?? this.groups.get(entry.group))?.child ?? markedChild(entry, this.scopeId),
      );
    }
    // The iteration also visits what it adds, and so reaches every generation.
    for (const { pid, child } of found.values()) {
      for (const entry of offspring.get(pid) ?? []) if (!found.has(entry.pid)) add(entry, child);
    }
    this.remember(found);
    return [...found.values()];
  }

  /** As of the last look. What a process used between that look and its end counts only if its parent is a member. */
  get cpuMs(): number {
    return [...this.known.values()].reduce((sum, member) => sum + member.cpuMs, this.endedCpuMs);
  }

  private remember(found: Map<number, Member>) {
    for (const { pid, parent, cpuMs } of this.known.values()) {
      if (!found.has(pid) && !found.has(parent)) this.endedCpuMs += cpuMs;
    }
    this.known = new Map([...found.values()].map((member) => [member.identity, member]));
  }

  /** Once a group is empty, its number may go to a stranger. */
  private forgetFreedGroups(table: ProcessEntry[]) {
    for (const [leader, { leaderEnded }] of this.groups) {
      if (!leaderEnded) continue;
      const reused = table.some((entry) => entry.pid === leader);
      if (reused || !table.some((entry) => entry.group === leader)) this.groups.delete(leader);
    }
  }
}

/** Asks the processes to end, then kills them, and looks again until none is left: they may fork meanwhile. */
export async function endProcesses(find: () => ProcessEntry[], first: NodeJS.Signals = "SIGTERM"): Promise<void> {
  const start = performance.now();
  const asked = new Set<string>();
  const outOfReach = new Set<string>();
  let forcedRounds = 0;
  for (let pause = 1; ; pause = Math.min(pause * 2, 25)) {
    const left = find().filter(({ identity }) => !outOfReach.has(identity));
    const elapsed = performance.now() - start;
    if (left.length === 0 || (elapsed > GIVE_UP_MS && forcedRounds > 1)) return;
    const force = elapsed > GRACE_MS;
    if (force) forcedRounds++;
    // What starts during the grace is likely a clean-up step, and is left to finish.
    for (const { pid, identity } of force || asked.size === 0 ? left : []) {
      asked.add(identity);
      if (!send(pid, force ? "SIGKILL" : first)) outOfReach.add(identity);
    }
    await sleep(pause);
  }
}

/** False if the process is gone or is another user's. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
