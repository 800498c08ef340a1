import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Env } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import { codeOf, isWithin, pathFromBytes, pathToBytes } from "./paths.ts";

/** Where, and with which variables, git is run. */
export interface Git {
  cwd: string;
  env: Env;
}

export class GitError extends Error {
  override name = "GitError";
  readonly exitCode: number | null;
  constructor(exitCode: number | null, stderr: string) {
    super(stderr.trim() || `git ended with ${exitCode ?? "a signal"}`);
    this.exitCode = exitCode;
  }
}

interface RunOptions {
  input?: Buffer | string;
  program?: string;
}

/**
 * The output as it comes; a reader that stops early ends the process. It runs in a group of its own,
 * so neither Ctrl+C nor the death of Goalpost cuts it off while it holds a lock.
 */
export async function* stream(git: Git, args: string[], options: RunOptions = {}): AsyncGenerator<Buffer> {
  const { input, program = "git" } = options;
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = spawn(program, args, { ...git, detached: true, stdio: [stdin, "pipe", "pipe"] });
  let stderr = "";
  const ended = new Promise<Error | undefined>((settle) => {
    child.on("error", (error) => settle(startFailure(error, git)));
    child.on("close", (code) => settle(code === 0 ? undefined : new GitError(code, stderr)));
  });
  child.stderr?.on("data", (chunk) => {
    stderr = `${stderr}${chunk}`.slice(-4000);
  });
  // Git may exit before it has read everything; its exit code tells why.
  child.stdin?.on("error", () => {}).end(input);
  try {
    if (child.pid && child.stdout) yield* child.stdout;
    const failure = await ended;
    if (failure) throw failure;
  } finally {
    endGroup(child);
  }
}

export function endGroup(child: ChildProcess): void {
  try {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
  } catch {
    // It has just ended by itself.
  }
}

function startFailure(error: Error, git: Git): Error {
  if (codeOf(error) !== "ENOENT") return error;
  if (!existsSync(git.cwd)) return new InputError(`The folder ${git.cwd} does not exist.`);
  return new InputError("Goalpost needs git, and found none on the PATH. Install git and try again.");
}

async function runForBytes(git: Git, args: string[], options?: RunOptions): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(stream(git, args, options)));
}

export async function run(git: Git, args: string[], options?: RunOptions): Promise<string> {
  return (await runForBytes(git, args, options)).toString().replace(/\n$/, "");
}

/** For a question that git answers with "no" by exiting 1. */
export function orNo(error: unknown): undefined {
  if (error instanceof GitError && error.exitCode === 1) return undefined;
  throw error;
}

/** The records of a command that ends each with a NUL. */
export async function records(git: Git, args: string[], options?: RunOptions): Promise<string[]> {
  const output = await runForBytes(git, args, options);
  const found: string[] = [];
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start)) {
    found.push(pathFromBytes(output.subarray(start, end)));
  }
  return found;
}

export function asRecords(paths: string[]): Buffer {
  return pathToBytes(paths.map((path) => `${path}\0`).join(""));
}

const USER_VARIABLES = /^GIT_(AUTHOR_|COMMITTER_|CONFIG_|CEILING_DIRECTORIES|DISCOVERY_|EXEC_PATH|LFS_)/;

/** Git with the user's settings, but no hooks, file monitor or network, and no program from inside the folder. */
export function userGit(dir: string, env: Env): Git {
  const inherited = Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || USER_VARIABLES.test(name));
  const trusted = env.PATH?.split(delimiter).filter((entry) => isAbsolute(entry) && !isWithin(dir, resolve(entry)));
  return {
    cwd: dir,
    env: {
      ...Object.fromEntries(inherited),
      PATH: trusted?.join(delimiter) || "/usr/bin:/bin",
      LC_ALL: undefined,
      LANGUAGE: "en",
      LC_MESSAGES: "C",
      GIT_CONFIG_PARAMETERS: "'core.hooksPath=/dev/null' 'core.fsmonitor='",
      GIT_ALLOW_PROTOCOL: "none",
      GIT_NO_REPLACE_OBJECTS: "1",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_TERMINAL_PROMPT: "0",
    },
  };
}

export const NO_OUTSIDE_SETTINGS = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };

export interface Location {
  /** The top of the work tree. */
  root: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
  /** The way from the root to the workspace: empty, or ending in a slash. */
  prefix: string;
}

/** Null outside a work tree. Throws a GitError for a repository that git refuses to open. */
export async function locate(git: Git): Promise<Location | null> {
  const args = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix"];
  try {
    const [root = "", gitDir = "", common = "", prefix = ""] = (await run(git, args)).split("\n");
    if (!isWithin(root, git.cwd) && root !== "/") return null;
    return { root, gitDir, commonDir: realpathSync(resolve(git.cwd, common)), prefix };
  } catch (error) {
    if (error instanceof GitError && /not a git repository|must be run in a work tree/.test(error.message)) return null;
    throw error;
  }
}

export function realFolder(dir: string): string {
  if (!existsSync(dir)) throw new InputError(`The folder ${dir} does not exist.`);
  return realpathSync.native(dir);
}

/** A file that git reads from the user's config folder unless a setting names another. */
export async function userFile(git: Git, setting: string, name: string): Promise<string> {
  const named = await run(git, ["config", "--path", "--get", setting]).catch(orNo);
  return resolve(git.cwd, named ?? `${git.env.XDG_CONFIG_HOME || `${git.env.HOME}/.config`}/git/${name}`);
}
