import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openScope } from "../../src/process/scope.ts";
import { processTable } from "../../src/process/table.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";

export const SCOPE_MODULE = JSON.stringify(join(import.meta.dirname, "../../src/process/scope.ts"));

/** A scope that is closed when the test ends, and a folder to work in. */
export function bench({ dir = scratchDir(), env = cleanEnv(), table = processTable, ...options } = {}) {
  const scope = openScope({ env, ...options }, table);
  onTestFinished(() => scope.close());

  function start(run, more = {}) {
    const output = { stdout: "", stderr: "" };
    const child = scope.start({
      run,
      cwd: dir,
      onStdout: (chunk) => (output.stdout += chunk),
      onStderr: (chunk) => (output.stderr += chunk),
      ...more,
    });
    return { child, output, done: child.exited.then((exit) => ({ ...exit, ...output })) };
  }
  return { dir, env, scope, start, run: (line, more = {}) => start(line, more).done };
}

export function eventually(condition) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 10 });
}

export function isAlive(pid: number): boolean {
  return processTable.get(pid) !== undefined;
}

/** Waits for a process to write its pid into a file. */
export function pidIn(dir: string, name: string): Promise<number> {
  return eventually(() => {
    try {
      return Number(readFileSync(join(dir, name), "utf8"));
    } catch {
      return 0;
    }
  });
}

/** A shell line that leaves behind a process in a session of its own, with an empty environment if asked. */
export function daemon(pidFile: string, { env = "process.env", stdio = "ignore" } = {}): string {
  const start = `require("child_process").spawn("/bin/sleep", ["600"], { detached: true, env: ${env}, stdio: "${stdio}" })`;
  return `node -e 'const job = ${start}; job.unref(); require("fs").writeFileSync("${pidFile}", String(job.pid))'`;
}
