import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reapAbandoned } from "../../src/process/registry.ts";
import { psTable } from "../../src/process/table-ps.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";
import { bench, daemon, isAlive, pidIn, SCOPE_MODULE } from "./support.ts";

/** Another process that holds a scope, in which an agent has left a daemon. */
async function owner() {
  const [dir, registry] = [scratchDir(), scratchDir()];
  const run = `${daemon("daemon")}; echo $$ >agent; exec sleep 600`;
  const source = `import { openScope } from ${SCOPE_MODULE};
    openScope({ env: process.env, registry: ${JSON.stringify(registry)} }).start(${JSON.stringify({ run, cwd: dir })});`;
  const holder = spawn(process.execPath, ["--input-type=module", "-e", source], { env: cleanEnv(), stdio: "ignore" });
  const exited = once(holder, "exit");
  function kill() {
    holder.kill("SIGKILL");
    return exited;
  }
  onTestFinished(() => kill().then(() => reapAbandoned(registry)));
  const pids = [await pidIn(dir, "agent"), await pidIn(dir, "daemon")];
  return { registry, pids, kill, record: () => join(registry, readdirSync(registry)[0]) };
}

function stranger() {
  const child = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  onTestFinished(() => void child.kill());
  return child.pid;
}

test("what a killed owner left running is ended, once", async () => {
  const { registry, pids, kill } = await owner();
  await kill();
  expect(pids.map(isAlive)).toEqual([true, true]);

  expect(await reapAbandoned(registry)).toBe(2);
  expect(pids.map(isAlive)).toEqual([false, false]);
  expect(readdirSync(registry)).toEqual([]);
});

test("a living owner's processes are left alone", async () => {
  const { registry, pids } = await owner();

  expect(await reapAbandoned(registry)).toBe(0);
  expect(pids.map(isAlive)).toEqual([true, true]);
});

test("a stranger with the owner's pid is neither taken for the owner nor ended", async () => {
  const { registry, pids, kill, record } = await owner();
  await kill();
  const pid = stranger();
  renameSync(record(), record().replace(/-of-\d+-\d+$/, `-of-${pid}-1`));

  await reapAbandoned(registry);
  expect([...pids, pid].map(isAlive)).toEqual([false, false, true]);
});

test("of two recorded pids, only the one that started at the recorded time is ended", async () => {
  const { registry, kill, record } = await owner();
  await kill();
  const [reused, original] = [stranger(), stranger()];
  appendFileSync(record(), `${reused} ${Date.now() - 3_600_000}\n${original} ${psTable.get(original).startedAt}\n`);

  await reapAbandoned(registry, psTable);
  expect([reused, original].map(isAlive)).toEqual([true, false]);
});

test("a closed scope leaves no record, and a missing registry is empty", async () => {
  const registry = join(scratchDir(), "registry");
  expect(await reapAbandoned(registry)).toBe(0);
  const { run, scope } = bench({ registry });
  await run("true");
  expect(readdirSync(registry)).toHaveLength(1);
  await scope.close();
  expect(readdirSync(registry)).toEqual([]);
});
