import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../process/types.ts";
import { goalHome } from "../store/home.ts";

/** Ties a goal to the conversation that set it. A file, so that other conversations never open the store. */
export interface Binding {
  goal: string;
  /** How much of the host's text has been read, where each stop repeats that of the ones before. */
  read: number;
}

export function bindingPath(env: Env, host: string, conversation: string): string {
  return join(goalHome(env), "conversations", encodeURIComponent(`${host}-${conversation}`));
}

export function readBinding(path: string): Binding {
  return JSON.parse(readFileSync(path, "utf8"));
}

export function bind(path: string, binding: Binding): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, JSON.stringify(binding), { mode: 0o600 });
}

export function unbind(path: string): void {
  rmSync(path, { force: true });
}
