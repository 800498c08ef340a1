import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keepAwake } from "../../src/process/awake.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";
import { eventually, isAlive, pidIn, SCOPE_MODULE } from "./support.ts";

/** A stand-in for the system's inhibitor, which runs its last argument as the real one does. */
function inhibitor() {
  const dir = scratchDir();
  const script = `#!/bin/sh\necho "$@" >${dir}/args; echo $$ >${dir}/pid; for last; do :; done; exec /bin/$last`;
  writeFileSync(join(dir, "systemd-inhibit"), script, { mode: 0o755 });
  return { dir, env: { ...cleanEnv(), PATH: dir } };
}

test("idle sleep is held off until it is released", async () => {
  const { dir, env } = inhibitor();
  const release = keepAwake(env);
  const pid = await pidIn(dir, "pid");
  expect(readFileSync(join(dir, "args"), "utf8")).toContain("--what=idle");
  expect(isAlive(pid)).toBe(true);

  release();
  await eventually(() => !isAlive(pid));
});

test("the hold ends when Goalpost is killed", async () => {
  const { dir, env } = inhibitor();
  const source = `import { keepAwake } from ${SCOPE_MODULE.replace("scope.ts", "awake.ts")};
    keepAwake(process.env); setInterval(() => {}, 1000);`;
  const holder = spawn(process.execPath, ["--input-type=module", "-e", source], { env, stdio: "ignore" });
  onTestFinished(() => void holder.kill());
  const pid = await pidIn(dir, "pid");
  expect(isAlive(pid)).toBe(true);

  holder.kill("SIGKILL");
  await eventually(() => !isAlive(pid));
});
