import { spawnSync } from "node:child_process";
import type { ProcessEntry, ProcessTable } from "./table.ts";

const COLUMNS = ["pid", "ppid", "pgid", "state", "time", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
/** Appends the environment to the command, at any width. */
const WITH_ENVIRONMENT = process.platform === "darwin" ? "-Eww" : "eww";
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +([\d:.-]+) +(\w+ +\w+ +\d+ [\d:]+ \d{4}) +(.*)$/gm;

/** For systems without /proc. */
export const psTable: ProcessTable = {
  get: (pid) => ps("-p", String(pid))[0],
  all: () => ps("-A"),
  fromNow: () => psTable.all,
};

function ps(...selection: string[]): ProcessEntry[] {
  const { stdout } = spawnSync("/bin/ps", [WITH_ENVIRONMENT, ...selection, ...COLUMNS], {
    env: { LC_ALL: "C", TZ: "UTC" },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return [...(stdout ?? "").matchAll(ROW)].flatMap(([, pid, parent, group, state, time = "", start, command = ""]) => {
    if (state?.startsWith("Z")) return [];
    const startedAt = Date.parse(`${start} UTC`);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid}-${startedAt}`,
      cpuMs: Math.round(time.split(":").reduce((seconds, part) => seconds * 60 + Number.parseFloat(part), 0) * 1000),
      startedAt,
      variable: (name) =>
        command
          .split(" ")
          .findLast((word) => word.startsWith(`${name}=`))
          ?.slice(name.length + 1),
      residentLimit: () => undefined,
    };
  });
}
