import { homedir, userInfo } from "node:os";
import { isAbsolute } from "node:path";

export type Env = Record<string, string | undefined>;

/** `homedir` repeats an empty HOME, which would put the user's folders in the current one. */
export function homeOf(env: Env): string {
  return env.HOME || homedir() || userInfo().homedir;
}

/** Spells out a leading `~`. */
export function withHome(path: string, env: Env): string {
  return path.replace(/^~(?=$|\/)/, () => homeOf(env));
}

/** The XDG specification says to ignore a relative path. */
export function xdgFolder(env: Env, kind: "CONFIG" | "DATA" | "STATE" | "CACHE"): string | null {
  const folder = env[`XDG_${kind}_HOME`];
  return folder && isAbsolute(folder) ? folder : null;
}
