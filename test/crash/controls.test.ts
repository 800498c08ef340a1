import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project, until } from "../support/goal.ts";
import { CLAIMED, scriptedClock, storedGoal } from "../support/library.ts";

const DONE = ["--check", "test -f done"];
const AWAIT_GO = `until test -f "$OUT/go"; do sleep 0.05; done`;

test("a claim from an agent that has not heard the edited objective does not complete the goal", async () => {
  const p = project();
  const agent = scripted(`${AWAIT_GO}; touch done; ${CLAIM}`, CLAIM);
  const run = p.start(["run", "Make it", ...DONE, ...agent.flags]);
  await until(() => agent.calls() === 1);
  await p.goal("edit", "Make it, and document it");
  writeFileSync(join(agent.out, "go"), "");
  expect([(await run.done).code, agent.calls()]).toEqual([0, 2]);
  expect(agent.prompt(2)).toContain("and document it");
});

test("a goal is not resumed while another is at work in a folder inside its own", async () => {
  const p = project({ "inner/keep": "" });
  const [outer, inner] = [scripted("true"), scripted(AWAIT_GO)];
  expect((await p.goal("run", "Outer", ...DONE, "--step", ...outer.flags)).code).toBe(6);
  p.start(["run", "Inner", ...DONE, ...inner.flags], { cwd: join(p.dir, "inner") });
  await until(() => inner.calls() === 1);
  expect(await p.goal("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("Inner") });
  expect(outer.calls()).toBe(1);
});

test("of several goals started at one instant, one runs", async () => {
  const p = project();
  const agent = scripted(AWAIT_GO);
  const runs = [1, 2, 3].map(() => p.start(["run", "Make it", ...DONE, ...agent.flags]).child);
  await until(() => runs.filter(({ exitCode }) => exitCode === 2).length === 2 && agent.calls() === 1);
  expect(JSON.parse((await p.goal("list", "--json")).stdout)).toMatchObject([{ running: true }]);
});

test("a goal that is run again after a usage limit is active, so its time counts", async () => {
  const clock = scriptedClock();
  const statuses = [];
  function agent({ dir }) {
    if (statuses.push(goal.status().status) === 1) throw new Error("You have hit your usage limit.");
    writeFileSync(join(dir, "done"), "");
    return CLAIMED;
  }
  const { goal } = await storedGoal({ agent, clock, wait: false, review: false });
  expect((await goal.run()).status).toBe("usage_limited");
  clock.jump(3_600_000);
  expect([(await goal.run()).status, statuses]).toEqual(["complete", ["active", "active"]]);
});
