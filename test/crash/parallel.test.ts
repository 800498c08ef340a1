import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project, until } from "../support/goal.ts";

const DO_TASK = `touch "$TASK"; ${CLAIM}`;
const AWAIT_GO = `until test -f "$OUT/go"; do sleep 0.05; done`;
const list = (ids, check = (id) => `test -f ${id}`) =>
  JSON.stringify([...ids].map((id) => ({ id, title: `Make ${id}`, passes: false, check: check(id) })));
const flags = (agent) => ["run", "--tasks", "prd.json", "--parallel", "2", ...agent.flags];

test("work whose check on the merged tree was cut off by a pause is checked again", async () => {
  const first = `until test -d "$OUT/call-2"; do sleep 0.02; done; ${DO_TASK}`;
  const agent = scripted(first, first, `touch glue; ${CLAIM}`);
  const together = `OUT=${agent.out}; touch $OUT/checking; ${AWAIT_GO}; test -f glue`;
  const p = project({ "prd.json": list("AB", () => `test ! -f A -o ! -f B || { ${together}; }`) });
  p.start(flags(agent));
  await until(() => agent.wrote("checking") !== null);
  await p.goal("pause");
  writeFileSync(join(agent.out, "go"), "");
  await p.goal("resume");
  expect(agent.prompt(3)).toContain("together they fail");
});

test("a file that never stops changing does not keep a task from merging", async () => {
  const p = project({ "prd.json": list("A") });
  const check = `echo line >> ${p.dir}/server.log`;
  const agent = scripted(`${check}; ${DO_TASK}`);
  p.write({ "server.log": "" });
  expect((await p.goal(...flags(agent), "--check", check, "--max-time", "20s")).code).toBe(0);
  expect((await p.events("lane_rebased")).length).toBe(1);
});

test("a question that is answered while other tasks run does not block the goal", async () => {
  const asks = `if grep -q "Use blue" "$OUT/call-$N/prompt"; then ${DO_TASK}; else echo '<ask>Which colour?</ask>'; fi`;
  const agent = scripted(`if test $TASK = A; then ${asks}; else ${AWAIT_GO}; ${DO_TASK}; fi`);
  const p = project({ "prd.json": list("AB") });
  const run = p.start(flags(agent));
  await until(async () => (await p.events("turn_judged")).length === 2);
  await p.goal("say", "Use blue");
  writeFileSync(join(agent.out, "go"), "");
  expect((await run.done).code).toBe(0);
});

test("bad credentials block the goal at once, with no try for each task", async () => {
  const agent = scripted("echo 'Error: 401 Invalid API key' >&2; exit 1");
  const p = project({ "prd.json": list("ABCDEF") });
  await p.goal(...flags(agent));
  expect([(await p.status()).reason, agent.calls()]).toEqual(["auth", 2]);
});

test("no turn is spent on a task that the user has removed, and its work is kept", async () => {
  const begin = `touch "$TASK.half" "$OUT/$TASK"; ${AWAIT_GO}`;
  const agent = scripted(begin, begin, `test -z "$TASK" || touch "$TASK"; ${CLAIM}`);
  const p = project({ "prd.json": list("AB") });
  p.start(flags(agent));
  await until(() => agent.wrote("A") !== null && agent.wrote("B") !== null);
  await p.goal("pause");
  p.write({ "prd.json": list("A") });
  expect([(await p.goal("resume")).code, agent.calls()]).toEqual([0, 3]);
  expect(JSON.parse((await p.goal("report", "--json")).stdout).unmergedBranches).toHaveLength(1);
});

test("undo brings no unmerged work into the workspace, and takes back a merge whole", async () => {
  const agent = scripted("echo 1 > shared", "echo 2 > shared", DO_TASK);
  const p = project({ "prd.json": list("A"), shared: "0\n" });
  await p.goal(...flags(agent), "--max-turns", "2");
  expect([(await p.goal("undo")).code, p.read("shared")]).toEqual([2, "0\n"]);
  expect([(await p.goal("resume", "--max-turns", "3")).code, p.read("shared")]).toEqual([0, "2\n"]);
  await p.goal("undo");
  expect([p.read("shared"), p.has("A"), p.read("prd.json")]).toEqual(["0\n", false, list("A")]);
});
