import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILD, project, until } from "../support/goal.ts";
import { ran } from "./program.ts";

/** Beside the build's package.json, "goalpost" is the bundle. The promise settles only if the process ends by itself. */
function consumer(source, { dir, env }) {
  const file = join(BUILD, `${crypto.randomUUID()}.js`);
  writeFileSync(file, source);
  return ran(process.execPath, [file], { cwd: dir, env });
}

const FOOTPRINT = `
  import assert from "node:assert";
  const footprint = () => ({
    listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
    globals: Object.getOwnPropertyNames(globalThis),
    env: { ...process.env },
    cwd: process.cwd(),
    exitCode: process.exitCode,
  });
  const before = footprint();`;

test("importing the library prints, writes and changes nothing", async () => {
  const place = project({}, { repo: false });
  const source = `${FOOTPRINT} await import("goalpost"); assert.deepEqual(footprint(), before);`;
  expect(await consumer(source, place)).toMatchObject({ code: 0, all: "" });
  expect([...readdirSync(place.dir), ...readdirSync(place.home)]).toEqual([]);
});

test("after a goal the process is as it was, has printed nothing, and ends by itself", async () => {
  const place = project();
  const source = `${FOOTPRINT}
    const { createGoal } = await import("goalpost");
    const agentCmd = "sleep 600 & touch done; echo '<promise>COMPLETE</promise>'";
    const goal = await createGoal({ objective: "Finish", agentCmd, checks: ["test -f done", () => true] });
    assert.equal((await goal.run()).status, "complete");
    assert.deepEqual(footprint(), before);`;
  expect(await consumer(source, place)).toMatchObject({ code: 0, all: "" });
});

test("a goal that the library detaches outlives it, and is the command's goal too", async () => {
  const place = project();
  const source = `
    import { runGoal } from "goalpost";
    const agentCmd = "until test -f $HOME/go; do sleep 0.1; done; touch done";
    console.log((await runGoal({ objective: "Finish", agentCmd, checks: "test -f done", detach: true })).running);`;
  expect(await consumer(source, place)).toMatchObject({ code: 0, all: "true\n" });
  writeFileSync(join(place.home, "go"), "");
  await until(async () => !(await place.status()).running);
  expect(await place.status()).toMatchObject({ status: "complete" });
});
