import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, isAlive, scripted } from "../support/agent.ts";
import { project, until } from "../support/goal.ts";

const DONE = ["--check", "test -f done"];
const HANG = 'touch half; echo $$ > "$OUT/pid"; exec sleep 600';
const FINISH = `touch done; ${CLAIM}`;

async function hanging(...later) {
  const p = project();
  const agent = scripted(HANG, ...later);
  const run = p.start(["run", "Make it", ...DONE, ...agent.flags]);
  return { p, agent, run, pid: await until(() => agent.wrote("pid")) };
}

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 6],
  ["SIGHUP", 6],
])("%s pauses; row 26: on resume the prompt says that the goal is active again", async (signal, code) => {
  const { p, agent, run, pid } = await hanging(FINISH);
  run.child.kill(signal);
  expect([(await run.done).code, isAlive(pid)]).toEqual([code, false]);
  expect(await p.status()).toMatchObject({ status: "paused", running: false, turns: 1 });
  expect((await p.goal("resume")).code).toBe(0);
  expect([agent.prompt(2), p.git("ls-files")]).toEqual([expect.stringContaining("active again"), "done\nhalf"]);
});

test.each([
  ["pause", 6, "paused"],
  ["clear", 7, "unmet"],
])("row 25: %s from another terminal ends the turn, and no other follows", async (control, code, status) => {
  const { p, agent, run, pid } = await hanging(FINISH);
  expect((await p.goal(control)).code).toBe(0);
  expect(isAlive(pid)).toBe(false);
  expect([(await run.done).code, (await p.status()).status, agent.calls()]).toEqual([code, status, 1]);
  expect([(await p.goal("drive")).code, agent.calls()]).toEqual([code, 1]);
});

test("row 30: a second loop in the folder is refused, naming the first", async () => {
  const { p } = await hanging();
  const { id, running, action } = await p.status();
  expect([running, action.text]).toEqual([true, "command is at work"]);
  for (const args of [["run", "Other", ...DONE, "--agent-cmd", "true"], ["resume"]]) {
    expect(await p.goal(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });
  }
});

test("row 29: after kill -9 nothing holds the goal, and resume first ends the old agent", async () => {
  const { p, agent, run, pid } = await hanging(`ps -o stat= -p $(cat "$OUT/pid") > "$OUT/old"; ${FINISH}`);
  run.child.kill("SIGKILL");
  await run.done;
  expect(await p.status()).toMatchObject({ status: "active", running: false, turns: 1 });
  expect((await p.goal("status")).stdout).toContain("no process holds it");
  expect((await p.goal("resume")).code).toBe(0);
  expect([isAlive(pid), agent.wrote("old").replace(/Z.*/, ""), (await p.status()).turns]).toEqual([false, "", 2]);
});

test("row 36: a child that holds the pipes, in a session of its own, does not outlive the turn", async () => {
  const escaper = `node -e 'const c = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" }); c.unref(); require("fs").writeFileSync(process.argv[1], String(c.pid))' "$OUT/pid"`;
  const agent = scripted(`${escaper}; ${FINISH}`);
  expect((await project().goal("run", "Make it", ...DONE, ...agent.flags)).code).toBe(0);
  expect(isAlive(agent.wrote("pid"))).toBe(false);
});

test.each(["--turn-timeout", "--idle-timeout"])("%s ends a hung turn, and work goes on", async (flag) => {
  const agent = scripted(HANG, FINISH);
  expect((await project().goal("run", "Make it", ...DONE, flag, "3s", ...agent.flags)).code).toBe(0);
  expect([isAlive(agent.wrote("pid")), agent.prompt(2)]).toEqual([false, expect.stringContaining("was ended")]);
});

test("--detach runs in the background, and log -f follows it to the end", async () => {
  const p = project();
  const agent = scripted(`until test -f "$OUT/go"; do sleep 0.05; done; echo Working; ${FINISH}`);
  expect((await p.goal("run", "Make it", ...DONE, "--detach", ...agent.flags)).code).toBe(0);
  expect((await p.status()).running).toBe(true);
  const log = p.start(["log", "-f"]);
  await until(() => log.output.stdout.includes("Turn 1"));
  writeFileSync(join(agent.out, "go"), "");
  expect((await log.done).stdout).toMatch(/Working.*is complete/s);
});

test.each([
  ["lines", "yes 'a line of output' | head -c 200000000; echo"],
  ["one line", "head -c 200000000 /dev/zero | tr '\\0' x; echo"],
])("row 35: 200 MB of output in %s leaves a small log, and the claim is heard", async (_, flood) => {
  const p = project();
  const { code, stdout } = await p.goal("run", "Make it", ...DONE, ...scripted(`${flood}; ${FINISH}`).flags);
  expect([code, (await p.status()).turns]).toEqual([0, 1]);
  expect(stdout.length + statSync(join(p.env.GOAL_HOME, "goals.db")).size).toBeLessThan(5_000_000);
});

test("a damaged store gives a clear error, and is left as it is", async () => {
  const p = project();
  await p.goal("run", "Make it", ...DONE, ...scripted(FINISH).flags);
  const store = join(p.env.GOAL_HOME, "goals.db");
  writeFileSync(store, "damaged ".repeat(1000));
  for (const args of [["status"], ["run", "Again", ...DONE, "--agent-cmd", "true"]]) {
    expect(await p.goal(...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(/goals\.db is damaged/) });
  }
  expect(readFileSync(store, "utf8")).toBe("damaged ".repeat(1000));
});
