import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { Env } from "./types.ts";

/** The absolute path of a program. Relative PATH entries are passed over: they would point into the workspace. */
export function findProgram(name: string, env: Env): string | null {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const candidates = name.includes("/") ? [resolve(name)] : folders.map((folder) => join(folder, name));
  return candidates.find(isExecutable) ?? null;
}

/** The word as `sh` must be given it to read it back unchanged. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
