import { readdirSync, readFileSync } from "node:fs";
import type { ProcessEntry, ProcessTable } from "./table.ts";

const MS_PER_TICK = 10;
/** Far fewer forks than it takes for pids, of which there are 32,768 or more, to come full circle. */
const FORKS_WITHOUT_WRAP = 10_000;

export const procTable: ProcessTable = {
  get: entry,
  all: () => entries(0),
  fromNow() {
    const before = forkCounters();
    return () => {
      const now = forkCounters();
      const ascending = now.lastPid > before.lastPid && now.forks - before.forks < FORKS_WITHOUT_WRAP;
      return entries(ascending ? before.lastPid : 0);
    };
  },
};

function forkCounters() {
  return {
    lastPid: Number(read("loadavg").split(" ")[4]),
    forks: Number(/^processes (\d+)/m.exec(read("stat"))?.[1]),
  };
}

function entries(abovePid: number): ProcessEntry[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > abovePid)
    .flatMap((pid) => entry(pid) ?? []);
}

function entry(pid: number): ProcessEntry | undefined {
  const stat = read(`${pid}/stat`);
  if (stat === "") return undefined;
  // Fields are numbered as in proc_pid_stat(5). The second is the name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const field = (number: number) => Number(fields[number - 3]);
  const threads = field(20);
  if ((fields[0] === "Z" || fields[0] === "X") && threads <= 1) return undefined;
  return {
    pid,
    parent: field(4),
    group: field(5),
    identity: `${pid}-${field(22)}`,
    cpuMs: (field(14) + field(15) + field(16) + field(17)) * MS_PER_TICK,
    variable: (name) =>
      read(`${pid}/environ`)
        .split("\0")
        .find((pair) => pair.startsWith(`${name}=`))
        ?.slice(name.length + 1),
    residentLimit() {
      const bytes = /^Max resident set +(\d+)/m.exec(read(`${pid}/limits`))?.[1];
      return bytes === undefined ? undefined : Number(BigInt(bytes) / 1024n);
    },
  };
}

/** Empty for a process that has just ended or is another user's. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}
