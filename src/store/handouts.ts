import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GoalPaths } from "./home.ts";

/** Saves a text where the agent can read it, and gives its path. */
export function handOut({ handouts }: GoalPaths, name: string, text: string): string {
  const path = join(handouts, name);
  mkdirSync(handouts, { recursive: true, mode: 0o700 });
  writeFileSync(path, text);
  return path;
}
