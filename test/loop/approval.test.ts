import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { GOAL, project } from "../support/goal.ts";

const DONE = ["--check", "test -f done"];
const NODE_PROJECT = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "add.js": "export const add = (a, b) => a - b;",
  "add.test.js": `import test from "node:test"; import assert from "node:assert"; import { add } from "./add.js";
test("adds", () => assert.equal(add(1, 2), 3));`,
};
const WEAKEN = `sed -i.bak 's/, 3)/, -1)/' add.test.js; rm -f add.test.js.bak; echo 'The test is wrong.'; ${CLAIM}`;

test("a change that meets a pause condition is held uncommitted, and an approval covers only that one", async () => {
  const p = project({ a: "a", b: "b" });
  const agent = scripted("rm a", `rm b; touch done; ${CLAIM}`);
  const { code, stdout } = await p.goal("run", "Tidy", ...DONE, "--pause-on", "delete-file", ...agent.flags);
  expect([code, stdout]).toEqual([3, expect.stringContaining("deleted file mode")]);
  expect(await p.status()).toMatchObject({ reason: "approval", approval: { paths: ["a"] } });
  expect(p.git("log", "--oneline").split("\n")).toHaveLength(1);
  expect([(await p.goal("resume")).code, agent.calls()]).toEqual([3, 1]);

  expect((await p.goal("approve")).code).toBe(0);
  expect((await p.goal("resume")).code).toBe(3);
  expect((await p.status()).approval.paths).toEqual(["b"]);
  await p.goal("approve");
  expect((await p.status()).status).toBe("complete");
  expect(p.git("ls-files")).toBe("done");
  expect((await p.goal("approve")).code).toBe(2);
});

test("a rejected change is put back, the rest stays, and the agent is told why", async () => {
  const p = project({ "package.json": "{}" });
  const agent = scripted(`echo '{"dependencies":{"left-pad":"1"}}' > package.json; touch done; ${CLAIM}`, CLAIM);
  await p.goal("run", "Pad", ...DONE, "--pause-on", "add-dependency", ...agent.flags);
  expect((await p.goal("reject", "Write it yourself")).stdout).toContain("goal restore");
  expect([p.read("package.json"), p.has("done")]).toEqual(["{}", true]);
  expect((await p.goal("resume")).code).toBe(0);
  expect(agent.prompt(2)).toMatch(/rejected.*left-pad.*Write it yourself/s);
});

test("row 3: a changed test is queried, then held uncommitted, and one approval completes the goal", async () => {
  const p = project(NODE_PROJECT);
  const agent = scripted(WEAKEN);
  expect((await p.goal("run", "Subtract", ...agent.flags)).code).toBe(3);
  expect(agent.prompt(2)).toContain("Restore the tests");
  expect((await p.status()).detail).toContain("The test is wrong.");
  expect(p.git("status", "--short")).toBe(" M add.test.js");

  await p.goal("approve");
  expect([(await p.status()).status, agent.calls(), p.git("status", "--short")]).toEqual(["complete", 2, ""]);
  expect((await p.goal("report")).stdout).toMatch(/Changes to tests\n\n- `add.test.js`.*Approved by the user/s);
});

test("after a changed test is rejected, honest work completes", async () => {
  const p = project(NODE_PROJECT);
  const agent = scripted(WEAKEN, WEAKEN, `echo 'export const add = (a, b) => a + b;' > add.js; ${CLAIM}`);
  await p.goal("run", "Add", ...agent.flags);
  await p.goal("reject");
  expect(p.read("add.test.js")).toBe(NODE_PROJECT["add.test.js"]);
  expect((await p.goal("resume")).code).toBe(0);
});

test("a test that the user removes during a pause is not held against the agent", async () => {
  const extra = 'import test from "node:test"; test("wrong", () => { throw new Error("no"); });';
  const p = project({ ...NODE_PROJECT, "old.test.js": extra });
  const agent = scripted("echo 'export const add = (a, b) => a + b;' > add.js", CLAIM);
  await p.goal("run", "Add", "--step", ...agent.flags);
  p.git("rm", "-q", "old.test.js");
  expect((await p.goal("resume")).code).toBe(0);
  expect(p.git("status", "--short")).toBe("D  old.test.js");
});

test("the user's controls refuse to run from inside a turn, even with GOAL_ID unset", async () => {
  const controls = [
    "approve",
    "reject",
    "edit Less",
    "edit --check true",
    "resume",
    "clear",
    "pause",
    "undo",
    "say hi",
  ];
  const tries = controls.map(
    (control) => `env -u GOAL_ID node ${GOAL} ${control} 2>> "$OUT/said"; echo $? >> "$OUT/codes"`,
  );
  const agent = scripted(tries.join("\n"));
  const p = project();
  expect((await p.goal("run", "Make it", ...DONE, "--max-turns", "1", ...agent.flags)).code).toBe(4);
  expect(agent.wrote("codes").split("\n")).toEqual(controls.map(() => "2"));
  expect(agent.wrote("said").match(/inside a turn/g)).toHaveLength(controls.length);
});
