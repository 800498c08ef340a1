import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project, until } from "../support/goal.ts";

const DO_TASK = `touch "$TASK"; ${CLAIM}`;
/** Lets no agent go on until that many are at work. */
const together = (count) => `until test -d "$OUT/call-${count}"; do sleep 0.02; done`;

function parallel(ids, agent, files = {}) {
  const tasks = ids.map((id) => ({ id, title: `Make ${id}`, passes: false, check: `test -f ${id}` }));
  const p = project({ "prd.json": JSON.stringify(tasks), ...files });
  return { p, args: ["run", "--tasks", "prd.json", "--parallel", "3", ...agent.flags] };
}

test("tasks run at once in worktrees, merge one at a time, and leave nothing behind", async () => {
  const agent = scripted(`${together(3)}; test -f mine || exit 1; echo "$TASK" >> progress.txt; ${DO_TASK}`);
  const { p, args } = parallel([..."ABCDE"], agent);
  p.write({ mine: "uncommitted" });
  expect((await p.goal(...args)).code).toBe(0);
  expect(p.git("log", "--format=%s").split("\n").sort()).toEqual(
    [..."ABCDE"].map((id) => `${id}: Make ${id}`).concat("Start"),
  );
  expect(p.read("progress.txt").trim().split("\n").sort()).toEqual([..."ABCDE"]);
  expect([p.git("status", "--short"), p.git("branch"), agent.calls()]).toEqual(["?? mine", "* main", 5]);
  expect(p.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("a conflict goes back to an agent, and markers never reach the workspace", async () => {
  const edit = `${together(2)}; echo "$TASK" > shared; ${DO_TASK}`;
  const agent = scripted(edit, edit, CLAIM, `echo both > shared; ${CLAIM}`);
  const { p, args } = parallel(["A", "B"], agent, { shared: "0\n" });
  expect((await p.goal(...args)).code).toBe(0);
  expect([agent.prompt(3), agent.prompt(4)]).toEqual([
    expect.stringContaining("conflicts"),
    expect.stringContaining("markers are left"),
  ]);
  expect([p.read("shared"), p.git("log", "-p")]).toEqual(["both\n", expect.not.stringContaining("<<<<<<<")]);
});

test("work that passes alone and fails when merged goes back", async () => {
  const first = `${together(2)}; ${DO_TASK}`;
  const agent = scripted(first, first, `touch glue; ${CLAIM}`);
  const { p, args } = parallel(["A", "B"], agent);
  expect((await p.goal(...args, "--check", "test ! -f A -o ! -f B -o -f glue")).code).toBe(0);
  expect(agent.prompt(3)).toContain("together they fail");
});

test("the budget is shared and hard, and the turns that it allowed are merged", async () => {
  const agent = scripted(DO_TASK);
  const { p, args } = parallel([..."ABCDE"], agent);
  expect([(await p.goal(...args, "--max-turns", "2")).code, agent.calls()]).toEqual([4, 2]);
  expect((await p.status()).tasks).toEqual({ total: 5, done: 2 });
  expect((await p.goal("resume", "--max-turns", "5")).code).toBe(0);
});

test.each(["pause", "kill", "clear"])("row 33: after a %s, unmerged work is kept", async (how) => {
  const begin = `echo half > "$TASK.half"; touch "$OUT/$TASK"; until test -f "$OUT/go"; do sleep 0.05; done`;
  const agent = scripted(begin, begin, DO_TASK);
  const { p, args } = parallel(["A", "B"], agent);
  const run = p.start(args);
  await until(() => agent.wrote("A") !== null && agent.wrote("B") !== null);
  if (how === "kill") run.child.kill("SIGKILL");
  else await p.goal(how);
  await run.done;
  writeFileSync(join(agent.out, "go"), "");

  if (how !== "kill") {
    const { unmergedBranches } = JSON.parse((await p.goal("report", "--json")).stdout);
    expect(unmergedBranches.map((branch) => p.git("show", "--name-only", "--format=", branch)).sort()).toEqual([
      "A.half",
      "B.half",
    ]);
  }
  if (how === "clear") return;
  expect((await p.goal("resume")).code).toBe(0);
  expect(p.git("ls-files").split("\n")).toEqual(["A", "A.half", "B", "B.half", "prd.json"]);
});

test("a change held in a worktree is approved from the goal's folder", async () => {
  const { p, args } = parallel(["A"], scripted(`rm old; ${DO_TASK}`), { old: "old" });
  expect([(await p.goal(...args, "--pause-on", "delete-file")).code, p.has("old")]).toEqual([3, true]);
  await p.goal("approve");
  expect([(await p.goal("resume")).code, p.has("old")]).toEqual([0, false]);
});
