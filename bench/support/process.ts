import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Place } from "./place.ts";

const PATIENCE_MS = 300_000;
const GRACE_MS = 3000;
const KEPT_CHARACTERS = 1 << 16;
/** Linux counts CPU time in hundredths of a second. */
export const TICK_MS = 10;

export interface Exit {
  code: number | null;
  /** The end of both streams. */
  output: string;
}

const running = new Set<(signal: NodeJS.Signals) => void>();
process.on("exit", () => {
  for (const end of running) end("SIGKILL");
});

/** Starts a command in a process group of its own, which `signal` ends. */
export function start({ dir, env, wrapper }: Place, command: string[], signal = AbortSignal.timeout(PATIENCE_MS)) {
  const [program = "", ...args] = [...wrapper, ...command];
  const child = spawn(program, args, { cwd: dir, env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (output = (output + text).slice(-KEPT_CHARACTERS)));
  child.stdin.on("error", () => {});

  function end(how: NodeJS.Signals): void {
    try {
      if (child.pid && running.has(end)) process.kill(-child.pid, how);
    } catch {
      // The group has just ended by itself.
    }
  }
  function stop(): void {
    end("SIGTERM");
    setTimeout(end, GRACE_MS, "SIGKILL").unref();
  }
  running.add(end);
  signal.addEventListener("abort", stop);
  const exited = once(child, "close").then(([code]): Exit => {
    running.delete(end);
    if (process.env.BENCH_VERBOSE) console.error(`$ ${command.join(" ")}\n${output}`);
    return { code, output };
  });
  return { child, exited, stop };
}

export function run(place: Place, command: string[], signal?: AbortSignal, input = ""): Promise<Exit> {
  const { child, exited } = start(place, command, signal);
  child.stdin.end(input);
  return exited;
}

/** Gives the wall time of some work, and the CPU time of the child processes that ended during it. */
export async function timed<Result>(work: () => Promise<Result> | Result) {
  const [cpu, startedAt] = [childrenCpuMs(), performance.now()];
  const result = await work();
  return { result, ms: performance.now() - startedAt, cpuMs: childrenCpuMs() - cpu };
}

function childrenCpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[13]) + Number(fields[14])) * TICK_MS;
}
