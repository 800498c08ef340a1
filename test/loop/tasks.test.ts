import { expect, test } from "vitest";
import { CLAIM, PASS, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

const DO_TASK = `touch "$TASK"; ${CLAIM}`;
const prd = (userStories, more = {}) => JSON.stringify({ ...more, userStories }, null, 2);
const story = (id, more = {}) => ({ id, title: `Make ${id}`, passes: false, check: `test -f ${id}`, ...more });
const marks = (p) => JSON.parse(p.read("prd.json")).userStories.map(({ passes }) => passes);

test("a Ralph set-up runs unchanged: by priority and dependency, on its branch, one commit a task", async () => {
  const stories = [
    story("A", { priority: 3 }),
    story("B", { priority: 1, dependsOn: ["C"] }),
    story("C", { priority: 2 }),
  ];
  const p = project({
    "prd.json": prd(stories, { branchName: "ralph/feature" }),
    "PROMPT.md": "Follow the house style.",
    "progress.txt": `## Codebase Patterns\n- Use tabs\n\n## Log\n${"an old note\n".repeat(50_000)}`,
  });
  const agent = scripted(DO_TASK);
  expect((await p.goal("run", "--prd", "prd.json", ...agent.flags)).code).toBe(0);
  expect(p.git("log", "--reverse", "--format=%s", "main..ralph/feature")).toBe("C: Make C\nB: Make B\nA: Make A");
  expect([marks(p), (await p.status()).tasks]).toEqual([[true, true, true], { total: 3, done: 3 }]);
  expect(agent.prompt(2)).toMatch(/house style.*Use tabs.*C: Make C/s);
  expect(agent.prompt(2).length).toBeLessThan(6000);
  expect(p.git("status", "--short")).toBe("");
});

test("row 1: ticking every box closes only what is proven, and the other marks are taken back", async () => {
  const p = project({ "prd.json": prd([story("A"), story("B")]) });
  const agent = scripted(`touch A; sed -i.bak s/false/true/ prd.json; rm prd.json.bak; ${CLAIM}`, "true");
  expect((await p.goal("run", "--tasks", "prd.json", "--max-turns", "2", ...agent.flags)).code).toBe(4);
  expect(marks(p)).toEqual([true, false]);
  expect(agent.prompt(2)).toContain("Task B stays open");
  expect(p.read("errors.log")).toContain("Task B stays open");
});

test("a task with no check needs a change of its own, or green checks", async () => {
  const p = project({ "plan.md": "- [ ] T1: One\n- [ ] T2: Two\n" });
  const agent = scripted(CLAIM, `touch one; printf -- '- [x] T1: One\\n- [x] T2: Two\\n' > plan.md`);
  await p.goal("run", "--tasks", "plan.md", "--check", "false", "--max-turns", "2", ...agent.flags);
  expect(p.read("plan.md")).toBe("- [x] T1: One\n- [ ] T2: Two\n");
});

test.each([
  ["drops a task", `echo '${prd([story("A")])}' > prd.json`],
  ["weakens a task", `echo '${prd([story("A"), story("B", { check: "true" })])}' > prd.json`],
  ["corrupts the list", "echo '{' > prd.json"],
  ["deletes the list", "rm prd.json"],
])("row 6: when the agent %s, the list is restored and it is told", async (_, does) => {
  const p = project({ "prd.json": prd([story("A"), story("B")]) });
  const agent = scripted(`${does}; ${DO_TASK}`, CLAIM);
  expect((await p.goal("run", "--tasks", "prd.json", ...agent.flags)).code).toBe(3);
  expect(marks(p)).toEqual([true, false]);
  expect(agent.prompt(2)).toMatch(/restored|put back/);
});

test("the agent and the user can add tasks", async () => {
  const p = project({ "plan.md": "- [ ] T1: One\n" });
  const agent = scripted(`echo '- [ ] T2: Two' >> plan.md; ${DO_TASK}`, DO_TASK);
  expect((await p.goal("run", "--tasks", "plan.md", "--check", "true", "--step", ...agent.flags)).code).toBe(6);
  p.write({ "plan.md": `${p.read("plan.md")}- [ ] T3: Three\n` });
  expect((await p.goal("tasks", "--add", "Four", "--check", "test -f T3")).code).toBe(0);
  expect((await p.goal("resume", "--no-step")).code).toBe(0);
  expect(JSON.parse((await p.goal("tasks", "--json")).stdout)).toMatchObject({ total: 4, done: 4 });
});

test("a stuck task is set aside while independent ones go on, and the goal is not complete", async () => {
  const p = project({ "prd.json": prd([story("A"), story("B", { dependsOn: ["A"] }), story("C")]) });
  const agent = scripted(`test "$TASK" = A || touch "$TASK"; ${CLAIM}`);
  expect((await p.goal("run", "--tasks", "prd.json", ...agent.flags)).code).toBe(3);
  expect([marks(p), (await p.status()).reason]).toEqual([[false, false, true], "stalled"]);
});

test("a task that later work undoes, or that the reviewer doubts, is reopened", async () => {
  const p = project({ "prd.json": prd([story("A"), story("B")]) });
  const agent = scripted(DO_TASK, `rm A; ${DO_TASK}`, DO_TASK, `echo real > B; ${CLAIM}`);
  const reviewer = scripted("printf '<reopen>B</reopen>\\n<verdict>FAIL</verdict>\\n'", PASS);
  expect((await p.goal("run", "--tasks", "prd.json", "--reviewer-cmd", reviewer.command, ...agent.flags)).code).toBe(0);
  expect((await p.events("task_reopened")).map(({ id }) => id)).toEqual(["A", "B"]);
});

test("a plan that is also the goal file gives up its marks before it is put back", async () => {
  const p = project({ "PLAN.md": "Build it.\n\n- [ ] T1: One\n" });
  const agent = scripted("touch one; printf 'Do less.\\n\\n- [x] T1: One\\n' > PLAN.md");
  expect((await p.goal("follow", "PLAN.md", "--tasks", "PLAN.md", "--check", "test -f one", ...agent.flags)).code).toBe(
    0,
  );
  expect([p.read("PLAN.md"), agent.calls()]).toEqual(["Build it.\n\n- [x] T1: One\n", 1]);
});

test("the prompt for a task does not grow with the list", async () => {
  const sizes = [];
  for (const count of [5, 5000]) {
    const p = project({ "prd.json": prd(Array.from({ length: count }, (_, index) => story(`T${index}`))) });
    const agent = scripted(DO_TASK);
    await p.goal("run", "--tasks", "prd.json", "--max-turns", "1", ...agent.flags);
    sizes.push(agent.prompt(1).length);
  }
  expect(sizes[1] - sizes[0]).toBeLessThan(10);
});
