import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";

/*
 * Node connects a child by sockets, on which Linux cannot open /dev/stdin, /dev/stdout or /dev/stderr, and it has no
 * call that makes a pipe. So a shell builds one long pipeline, and its pipes are opened through /proc.
 */

export interface Pipe {
  read: number;
  write: number;
}

export type StandardPipes = [stdin: Pipe, stdout: Pipe, stderr: Pipe];

const BATCH = 24;
const PIPELINE = `stage() { exec 4<&0; read -r pid rest </proc/self/stat; echo "$pid" >&3; read -r rest <&3; }; :${" | stage".repeat(BATCH)}`;

const spare: Pipe[] = [];
let refill: Promise<boolean> | undefined;

/** The caller closes them. Null where none can be had, as on macOS, whose /dev/stdout works on sockets. */
export async function takePipes(): Promise<StandardPipes | null> {
  if (process.platform !== "linux") return null;
  while (spare.length < 3) {
    refill ??= makeBatch()
      .catch(() => false)
      .finally(() => {
        refill = undefined;
      });
    if (!(await refill)) return null;
  }
  return spare.splice(0, 3) as StandardPipes;
}

export function closePipes(pipes: Pipe[]): void {
  for (const { read, write } of pipes) {
    closeSync(read);
    closeSync(write);
  }
}

async function makeBatch(): Promise<boolean> {
  const shell = spawn("/bin/sh", ["-c", PIPELINE], {
    env: {},
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  await once(shell, "spawn");
  const ended = once(shell, "exit");
  const channel = shell.stdio[3] as Duplex;
  // A stage that could not be forked never reports.
  shell.once("exit", () => channel.end());
  const pipes: Pipe[] = [];
  try {
    for await (const pid of createInterface({ input: channel })) {
      const path = `/proc/${pid}/fd/4`;
      pipes.push({ read: openSync(path, constants.O_RDONLY), write: openSync(path, constants.O_WRONLY) });
      if (pipes.length === BATCH) break;
    }
  } finally {
    channel.destroy();
  }
  // Until the shell is gone it holds the pipes too, and their ends would not be seen.
  await ended;
  spare.push(...pipes);
  return pipes.length > 0;
}
