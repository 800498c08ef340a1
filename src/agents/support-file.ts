import { randomUUID } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TurnRequest } from "./agent.ts";

/** Writes a file for the agent's program to load, and returns its path. */
export function supportFile({ stateDir }: TurnRequest, name: string, content: string): string {
  // The agent can write this folder. A rename replaces a link that it planted, where a write would follow it.
  const draft = join(stateDir, randomUUID());
  const path = join(stateDir, name);
  writeFileSync(draft, content, { flag: "wx", mode: 0o600 });
  renameSync(draft, path);
  return path;
}
