import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const FILE_NAME = /\.(jsonc?|jsonl|ya?ml|toml|conf|ini|log|txt|md|db|sqlite)$/i;

/** Makes a missing path, as an empty folder or, going by its name, a file: a sandbox mounts only what exists. */
export function ensurePresent(path: string, text?: string): void {
  if (existsSync(path) || path.startsWith("/dev/")) return;
  const isFile = text !== undefined || FILE_NAME.test(path);
  try {
    mkdirSync(isFile ? dirname(path) : path, { recursive: true, mode: 0o700 });
    if (isFile) writeFileSync(path, text ?? (/\.jsonc?$/i.test(path) ? "{}\n" : ""), { flag: "wx", mode: 0o600 });
  } catch {
    // What the user cannot make, a confined process cannot make either, so no rule is needed for it.
  }
}
