import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { writeFiles } from "../support/scratch.ts";

const DONE = ["--check", "test -f done"];
const FINISH = `touch done; ${CLAIM}`;

test("run --json prints the stored events, one a line, and the store is private", async () => {
  const p = project();
  const { stdout } = await p.goal("run", "Make it", ...DONE, "--json", ...scripted(FINISH).flags);
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events).toEqual(await p.events());
  expect([events[0].type, events.at(-1).status]).toEqual(["created", "complete"]);
  expect(statSync(join(p.env.GOAL_HOME, "goals.db")).mode & 0o077).toBe(0);
});

test("flags beat the goal file, which beats the config; what follows -- goes to the agent", async () => {
  const p = project({ "GOAL.md": "---\nbudget: { turns: 7, time: 2h }\n---\nMake it" });
  writeFiles(p.home, {
    "goalpost/config.toml": 'agent_cmd = "printf %s >args"\ncommit = false\n[budget]\nturns = 9\ntime = "3h"',
  });
  await p.start(["follow", "GOAL.md", ...DONE, "--max-turns", "1", "--", "--fast", "$HOME"], {
    env: { XDG_CONFIG_HOME: p.home },
  }).done;
  expect((await p.status()).budget).toMatchObject({ turns: 1, timeMs: 7_200_000 });
  expect(p.read("args")).toBe("--fast$HOME");
});

test("edit changes the stored goal, by argument, flag or editor", async () => {
  const p = project();
  const agent = scripted("touch a", FINISH, `touch more; ${CLAIM}`);
  await p.goal("run", "Make it", ...DONE, "--step", ...agent.flags);
  expect((await p.goal("edit", "Make more", "--check", "test -f more")).code).toBe(0);
  await p.start(["edit"], { env: { EDITOR: "echo 'And be quick.' >>" } }).done;
  expect((await p.goal("edit", "")).code).toBe(2);
  await p.goal("resume", "--no-step");
  expect(agent.prompt(2)).toMatch(/Make more\nAnd be quick\..*edited the goal/s);
  expect(await p.status()).toMatchObject({ status: "complete", turns: 3, checks: [{ name: "test -f more" }] });
});

test("check verifies with no worker, and completes a goal that the user finished", async () => {
  const p = project();
  const agent = scripted("touch a");
  await p.goal("run", "Make it", ...DONE, "--max-turns", "1", ...agent.flags);
  expect([(await p.goal("check")).code, (await p.status()).status]).toEqual([3, "budget_limited"]);
  p.write({ done: "" });
  expect(JSON.parse((await p.goal("check", "--json")).stdout)).toMatchObject({ passed: true, status: "complete" });
  expect(agent.calls()).toBe(1);
});

test("a cleared goal stays in the history, is found by id from anywhere, and can be pruned", async () => {
  const p = project({ "sub/file": "" });
  await p.goal("run", "First", ...DONE, "--step", ...scripted("touch a").flags);
  const { id } = await p.status();
  await p.start(["clear"], { cwd: join(p.dir, "sub") }).done;
  expect((await p.goal("resume")).code).toBe(7);
  await p.goal("run", "Second", ...DONE, "--step", ...scripted("touch b").flags);
  const listed = async () => JSON.parse((await p.goal("list", "--json")).stdout).map(({ status }) => status);
  expect(await listed()).toEqual(["paused", "unmet"]);
  expect((await p.start(["status", "--id", id.slice(0, 5)], { cwd: p.home }).done).stdout).toContain("First");
  expect((await p.goal()).stdout).toContain("Second");

  await p.goal("prune");
  expect(await listed()).toHaveLength(2);
  await p.goal("prune", "--older-than", "0");
  expect(await listed()).toEqual(["paused"]);
});

test("a side question is answered from a copy, and leaves no trace", async () => {
  const p = project();
  const agent = scripted("echo 1 > a; echo 'I began with a'", "echo 2 > a; echo Because", FINISH);
  await p.goal("run", "Make it", ...DONE, "--step", ...agent.flags);
  expect((await p.goal("side", "Why that way?")).stdout).toBe("Because\n");
  expect([agent.role(2), agent.prompt(2), p.read("a")]).toEqual([
    "side",
    expect.stringContaining("I began with a"),
    "1\n",
  ]);
  await p.goal("resume");
  expect([agent.prompt(3), (await p.status()).turns]).toEqual([expect.not.stringMatching(/Why that way|Because/), 2]);
});

test("init drafts a goal that follow takes, warns of green checks, and overwrites nothing", async () => {
  const p = project({ "AGENTS.md": "- Test: `test -f done`\n" });
  expect((await p.goal("init")).stdout).not.toContain("already pass");
  expect(p.read("GOAL.md")).toMatch(/test -f done.*budget.*pause_on.*## Acceptance/s);
  expect((await p.goal("init")).code).toBe(2);
  expect((await p.goal("follow", "GOAL.md", ...scripted(FINISH).flags)).code).toBe(0);
  expect((await p.goal("init", "--file", "NEXT.md")).stdout).toContain("already pass");
});

test("tasks reads a file with no goal", async () => {
  const { stdout } = await project({ "plan.md": "- [x] T1: One\n- [ ] T2: Two\n" }).goal("tasks", "plan.md", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    total: 2,
    done: 1,
    tasks: [{ id: "T1", title: "One", done: true }, { id: "T2" }],
  });
});

test("doctor gives the fix for what is missing", async () => {
  const findings = JSON.parse((await project().goal("doctor", "--json")).stdout);
  expect(findings).toContainEqual({
    group: "system",
    name: "git",
    ok: true,
    detail: expect.stringContaining("git version"),
  });
  expect(findings).toContainEqual({
    group: "agents",
    name: "codex",
    ok: false,
    detail: expect.stringContaining("npm install"),
  });
});
