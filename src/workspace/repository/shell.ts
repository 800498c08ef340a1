import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { shellQuote } from "../../process/program.ts";
import { endGroup, type Git, GitError } from "../git.ts";

const KEPT_OUTPUT = 4000;

/**
 * A shell that stays between scripts, since forking it costs far less than forking Node. It has a group of its own and
 * ends with its input, so a script that has begun runs to its end even if Goalpost is killed.
 */
export class Shell {
  readonly #git: Git;
  #child: ChildProcessWithoutNullStreams | undefined;

  constructor(git: Git) {
    this.#git = git;
  }

  /** One call at a time. Gives the end of what the script printed, to either stream. */
  async run(script: string, args: string[], timeoutMs: number): Promise<string> {
    const child = this.#child ?? this.#start();
    // While it lasts, this timer is also what keeps Node from exiting.
    const timer = setTimeout(endGroup, timeoutMs, child);
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    let output = "";
    const ended = () => reject(new GitError(null, output));
    function read(chunk: string): void {
      output = (output + chunk).slice(-KEPT_OUTPUT);
      const [, said = "", status] = /^(.*)\0(\d+)\n$/s.exec(output) ?? [];
      if (status === "0") resolve(said);
      else if (status) reject(new GitError(Number(status), said));
    }
    child.on("error", reject).on("exit", ended).stdout.on("data", read);
    child.stdin.write(`(set -- ${args.map(shellQuote).join(" ")}\n${script}) </dev/null 2>&1; printf '\\0%s\\n' $?\n`);
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      child.off("error", reject).off("exit", ended).stdout.off("data", read);
    }
  }

  close(): void {
    this.#child?.stdin.end();
    this.#child = undefined;
  }

  #start(): ChildProcessWithoutNullStreams {
    const child = spawn("/bin/sh", ["-s"], { ...this.#git, detached: true });
    const forget = () => {
      if (this.#child === child) this.#child = undefined;
    };
    child.on("error", forget).on("exit", forget).unref();
    child.stdout.setEncoding("utf8");
    for (const socket of [child.stdin, child.stdout, child.stderr] as Socket[]) socket.on("error", forget).unref();
    this.#child = child;
    return child;
  }
}
