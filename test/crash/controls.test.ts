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

test("a pause after a kill closes the turn, so that later edits are the user's", async () => {
  const p = project({ locked: "fixed" });
  const agent = scripted(`touch half "$OUT/begun"; ${AWAIT_GO}`, `touch done; ${CLAIM}`);
  const run = p.start(["run", "Make it", ...DONE, "--protect", "locked", ...agent.flags]);
  await until(() => agent.wrote("begun") !== null);
  run.child.kill("SIGKILL");
  await run.done;
  await p.goal("pause");
  p.write({ locked: "the user's", mine: "" });
  expect((await p.goal("resume")).code).toBe(0);
  expect([p.read("locked"), p.git("status", "--short")]).toEqual(["the user's", " M locked\n?? mine"]);
});

test.each(["regular", "final"])(
  "a task that is written into the list while a check runs is done (%s)",
  async (kind) => {
    const agent = scripted(`touch "$OUT/worked" "file-$N"; ${CLAIM}`);
    const run = `OUT=${agent.out}; test -f $OUT/worked && touch $OUT/checking && ${AWAIT_GO}`;
    const goalFile = `---\nchecks: ${JSON.stringify([{ run, final: kind === "final" }])}\n---\nFinish the list`;
    const p = project({ "plan.md": "- [ ] One\n", "GOAL.md": goalFile });
    const { done } = p.start(["run", "--tasks", "plan.md", ...agent.flags]);
    await until(() => agent.wrote("checking") !== null);
    p.write({ "plan.md": `${p.read("plan.md")}- [ ] Two\n` });
    writeFileSync(join(agent.out, "go"), "");
    expect([(await done).code, p.read("plan.md")]).toEqual([0, "- [x] One\n- [x] Two\n"]);
  },
);

test("a check that hangs is cut at the time limit, unless it verifies a claim", async () => {
  const p = project();
  const check = "test -f hang && sleep 600; test -f done";
  const flags = ["--check", check, "--max-time", "5s", ...scripted("touch hang").flags];
  expect((await p.goal("run", "Make it", ...flags)).code).toBe(4);
  expect((await p.status()).reason).toBe("time");

  const slow = ["--check", "test -f done && sleep 5", "--max-time", "5s"];
  expect((await project().goal("run", "Make it", ...slow, ...scripted(`touch done; ${CLAIM}`).flags)).code).toBe(0);
});
