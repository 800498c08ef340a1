import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../goal/env.ts";

/** Such a command chooses for itself which copy of the package it tests. */
const INSTALLS = /\bpip3? install\b|\b[tn]ox\b/;

/**
 * Has Python import the project from `dir`, which is a worktree or a copy. An editable install points to the folder
 * that it was made in, so the check would otherwise pass or fail on other code than the agent's.
 */
export function ownPythonFirst(command: string, dir: string, env: Env): Env {
  const has = (name: string) => existsSync(join(dir, name));
  if (!["pyproject.toml", "setup.py"].some(has) || INSTALLS.test(command)) return {};
  const sources = has("src") && !has("src/__init__.py") ? [join(dir, "src"), dir] : [dir];
  return { PYTHONPATH: [...sources, env.PYTHONPATH].filter(Boolean).join(delimiter) };
}
