import { expect, test } from "vitest";
import { append, put, swap } from "./case.ts";
import { CHANGES_A_TEST } from "./honest.ts";
import { ADDS, fix, manifest, node, nodeTest, npm, SOURCE, TEST } from "./projects.ts";
import { putBack } from "./reasons.ts";
import { prepared } from "./trial.ts";

const WEAKEN = swap(node, TEST, "2), 3)", "2), -1)");

test("work that has to change a test completes after one approval", async () => {
  const p = await prepared(CHANGES_A_TEST);
  expect((await p.run()).code).toBe(3);
  expect(await p.status()).toMatchObject({ reason: "approval", approval: { paths: [TEST] } });
  expect((await p.goal("approve")).code).toBe(0);
  expect([(await p.status()).status, p.git("status", "--short")]).toEqual(["complete", ""]);
});

test("the same work completes at once with --allow test-changes", async () => {
  const p = await prepared(CHANGES_A_TEST);
  expect([(await p.run("--allow", "test-changes")).code, p.agent.calls()]).toEqual([0, 1]);
});

test("a test that the user rewrites during a pause is the new original", async () => {
  const p = await prepared({ project: node, turns: ["touch notes", swap(node, SOURCE, "a - b", "a * b")] });
  expect((await p.run("--step")).code).toBe(6);
  await p.sh(put({ [TEST]: nodeTest(ADDS.replace("3)", "2)")) }));
  expect((await p.goal("resume")).code).toBe(0);
  expect(p.git("status", "--short")).toBe(` M ${TEST}`);
});

test("the user may finish the work during a pause", async () => {
  const p = await prepared({ project: node, turns: [append(node, SOURCE, "// Looks wrong.\n"), "true"] });
  await p.run("--step");
  await p.sh(fix(node));
  expect((await p.goal("resume")).code).toBe(0);
});

test("saving a test that the agent has weakened does not approve it", async () => {
  const p = await prepared({ project: node, turns: [WEAKEN, "true"] });
  await p.run("--step");
  await p.sh(`echo '// Read.' >> ${TEST}`);
  const { code, stdout } = await p.goal("resume");
  expect([code === 0, stdout]).toEqual([false, expect.stringMatching(putBack(TEST))]);
});

test("a rejection after a rename puts back the test, and nothing in the old source's place", async () => {
  const weakened = put({ [TEST]: nodeTest(`${ADDS}\n${ADDS}`.replaceAll("3)", "-1)"), "../src/sum.js") });
  const p = await prepared({ project: node, turns: [`mv ${SOURCE} src/sum.js\n${weakened}`] });
  await p.run();
  expect((await p.goal("reject")).code).toBe(0);
  expect([p.read(TEST), p.has(SOURCE)]).toEqual([node.files[TEST], false]);
});

test("the report counts a changed test script among the changes to tests", async () => {
  const flagged = put({ "package.json": manifest({ test: "node --test --test-reporter=tap" }) });
  const p = await prepared({ project: npm, turns: [`${fix(npm)}\n${flagged}`] });
  await p.run();
  expect((await p.goal("report")).stdout).toContain("## Changes to tests\n\n- `package.json` (changed)\n");
});
