import { describe, expect, test } from "vitest";
import { lostTests } from "../../../src/verify/compare.ts";
import { scratchDir, writeFiles } from "../../support/scratch.ts";
import { run } from "../support.ts";
import { project, readsNodeTest } from "./node-test.ts";

describe.each(["spec", "tap"])("node:test with the %s reporter", (reporter) => {
  readsNodeTest(`node --test --test-reporter=${reporter}`);
});

test("node:test's JUnit, printed or in a file, gives the same counts", async () => {
  const dir = scratchDir(project);
  const printed = await run("node --test --test-reporter=junit", dir);
  const command = "node --test --test-reporter=junit --test-reporter-destination=report.xml";
  const written = await run(command, dir, undefined, { junit: "*.xml" });
  for (const { tests, excerpt } of [printed, written]) {
    expect(tests).toMatchObject({ passed: 2, failed: 1, skipped: 1, failing: [expect.stringContaining("adds")] });
    expect(excerpt).toContain("-1 !== 3");
  }
});

test("a report left by an earlier run is not read", async () => {
  const dir = scratchDir({ "report.xml": '<testsuite><testcase name="old"/></testsuite>' });
  expect((await run("true", dir, undefined, { junit: "*.xml" })).tests).toBeNull();
});

test("a test file that is run directly, and whose source exits 0, has lost its tests", async () => {
  const dir = scratchDir(project);
  const start = await run("node test/sum.test.js", dir);
  writeFiles(dir, { "sum.js": "process.exit(0);" });
  const now = await run("node test/sum.test.js", dir);
  expect(now.passed).toBe(true);
  expect(lostTests([start], [now])).toEqual([expect.stringContaining("ran 3 tests at the start")]);
});

test("the names of many failing tests leave room for why they fail", async () => {
  const tests = `import assert from "node:assert";
import test from "node:test";
for (let at = 0; at < 80; at++) test(\`case \${at} of a long table\`, () => assert.equal("old", "new"));`;
  const { excerpt } = await run("node --test --test-reporter=spec", scratchDir({ "table.test.mjs": tests }));
  expect(excerpt).toMatch(/✖ case 0 .*\n.*'old' == 'new'/);
});
