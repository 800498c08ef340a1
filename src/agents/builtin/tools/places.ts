import { closeSync, constants, existsSync, mkdirSync, openSync, readlinkSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { contains, realPath } from "../../../process/sandbox/rules.ts";
import { mayRead, mayWrite } from "../../../process/sandbox.ts";
import type { TurnRequest } from "../../agent.ts";

/** macOS refuses a link anywhere in the path with this flag, which Node does not name. */
const O_NOFOLLOW_ANY = 0x2000_0000;
const LINUX = process.platform === "linux";

/** With these, opening a link fails, and opening a pipe does not wait for its other end. */
const PLAIN_FILE = (LINUX ? constants.O_NOFOLLOW : O_NOFOLLOW_ANY) | constants.O_NONBLOCK;

/** The real path, if the sandbox would allow it. The file tools run outside the sandbox, so they apply its rules. */
export function locate({ cwd, scope }: TurnRequest, path: string, use: "read" | "write"): string {
  const real = realPath(
    resolve(
      cwd,
      path.replace(/^~(?=\/|$)/, (tilde) => scope.env.HOME ?? tilde),
    ),
  );
  // Here it would show Goalpost's own environment and memory.
  if (contains("/proc", real)) throw new Error(`${path} is in /proc, which the file tools do not open.`);
  if (!(use === "read" ? mayRead : mayWrite)(scope.confinement, real)) {
    throw new Error(`The sandbox does not let you ${use} ${path}.`);
  }
  return real;
}

/**
 * Gives `use` a name for the folder at this real path. A background job could swap one of its parents for a link after
 * `locate` has passed it, so the folder is opened, checked, and then reached through the open descriptor.
 */
export function inFolder<T>(folder: string, use: (pinned: string) => T): T {
  return withFile(folder, constants.O_RDONLY | constants.O_DIRECTORY, (descriptor) => {
    if (!LINUX) return use(folder);
    const pinned = `/proc/self/fd/${descriptor}`;
    if (readlinkSync(pinned) !== folder) throw new Error(`${folder} was moved while it was being opened.`);
    return use(pinned);
  });
}

export function makeFolders(turn: TurnRequest, folder: string): void {
  if (existsSync(folder)) return;
  locate(turn, folder, "write");
  makeFolders(turn, dirname(folder));
  inFolder(dirname(folder), (parent) => mkdirSync(`${parent}/${basename(folder)}`));
}

export function withFile<T>(path: string, flags: number, use: (descriptor: number) => T, mode?: number): T {
  const descriptor = openSync(path, flags | PLAIN_FILE, mode);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
