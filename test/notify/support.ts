import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Notice } from "../../src/goal/records.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";

export function noticeOf(message: string, workspace = scratchDir()): Notice {
  return { event: "question", id: "g1", status: "active", reason: null, objective: "Ship it", workspace, message };
}

/** An environment in which this shell script comes first on PATH. It can write to `$OUT`. */
export function withProgram(name: string, script: string) {
  const dir = scratchDir();
  writeFileSync(join(dir, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const env = cleanEnv();
  return { ...env, PATH: `${dir}:${env.PATH}`, OUT: join(dir, "out") };
}
