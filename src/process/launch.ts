import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { markLimit, markVariable } from "./mark.ts";
import { closePipes, type StandardPipes } from "./pipes.ts";
import { shellQuote } from "./program.ts";
import { AROUND_BUBBLEWRAP } from "./sandbox/bubblewrap.ts";
import { confine } from "./sandbox/confine.ts";
import { connectStreams, ignoreClosedPeer, type Streams } from "./streams.ts";
import type { Command, Confinement, Env, Exit } from "./types.ts";

export interface Setting {
  scopeId: number;
  env: Env;
  confinement: Confinement | null;
  /** The scope's file in the registry. */
  record: string | undefined;
}

export interface Launched {
  root: ChildProcess;
  pid: number;
  streams: Streams;
  /** The program's end. A held sandbox lives on after it, for the sake of background jobs. */
  ended: Promise<Exit>;
  /** Whether the root and its one child are the sandbox itself, and the program is the grandchild. */
  held: boolean;
  /** Ends a held sandbox with all that is in it. */
  release(): Promise<void>;
}

/** Starts a marked process in a session of its own, and takes over the pipes. */
export async function launch(
  command: Command,
  child: number,
  setting: Setting,
  pipes: StandardPipes | null,
): Promise<Launched> {
  const env = { ...setting.env, ...command.env, [markVariable(setting.scopeId)]: String(child) };
  const program = typeof command.run === "string" ? ["/bin/sh", "-c", command.run] : command.run;
  let root: ChildProcess;
  let held: boolean;
  try {
    if (!existsSync(command.cwd)) throw new Error(`the folder ${command.cwd} does not exist`);
    const confined = setting.confinement && confine(program, setting.confinement, command.cwd, setting.env);
    held = confined?.held ?? false;
    const standard = pipes ? [pipes[0].read, pipes[1].write, pipes[2].write] : (["pipe", "pipe", "pipe"] as const);
    const starter = `${prelude(child, setting)}; exec "$@" ${held ? AROUND_BUBBLEWRAP : ""}`;
    root = spawn("/bin/sh", ["-c", starter, "sh", ...(confined?.argv ?? program)], {
      cwd: command.cwd,
      env,
      detached: true,
      stdio: [...standard, held ? "pipe" : "ignore"],
    });
    if (root.pid === undefined) throw (await once(root, "error"))[0];
  } catch (error) {
    closePipes(pipes ?? []);
    throw error;
  }

  const rootEnded = new Promise<Exit>((resolve) => root.once("exit", (code, signal) => resolve({ code, signal })));
  return {
    root,
    pid: root.pid,
    held,
    streams: connectStreams(root, pipes, command),
    ended: held ? endInSandbox(root, rootEnded, command) : rootEnded,
    async release() {
      if (!held) return;
      root.ref();
      root.kill("SIGKILL");
      await rootEnded;
    },
  };
}

/** The status that the sandbox reports, or else the sandbox's own, with what it said. */
function endInSandbox(root: ChildProcess, rootEnded: Promise<Exit>, { onStderr }: Command): Promise<Exit> {
  const channel = (root.stdio[3] as Socket).on("error", ignoreClosedPeer);
  return new Promise((resolve) => {
    channel.once("close", () => resolve(rootEnded));
    channel.on("data", (chunk: Buffer) => {
      const status = /^\d+$/m.exec(String(chunk));
      if (!status) return onStderr?.(chunk);
      channel.unref();
      root.unref();
      resolve({ code: Number(status[0]), signal: null });
    });
  });
}

function prelude(child: number, { scopeId, record }: Setting): string {
  if (process.platform === "linux") return `ulimit -S -m ${markLimit(scopeId, child)} 2>/dev/null`;
  // macOS hides the environment of its own programs, so the process group is put on record too.
  return record ? `echo $$ ${Date.now()} >>${shellQuote(record)}` : ":";
}
