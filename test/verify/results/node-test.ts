import { expect, test } from "vitest";
import { improved, lostTests, newlyFailing } from "../../../src/verify/compare.ts";
import { scratchDir, writeFiles } from "../../support/scratch.ts";
import { run } from "../support.ts";

export const project = {
  "sum.js": "exports.sum = (a, b) => a - b;",
  "test/sum.test.js": `const { describe, test } = require("node:test");
const assert = require("node:assert");
const { sum } = require("../sum.js");
describe("sum", () => {
  test("adds", () => assert.strictEqual(sum(1, 2), 3));
  test("keeps zero", () => assert.strictEqual(sum(1, 0), 1));
  test("later", { skip: true }, () => {});
});
test("is a function", () => assert.ok(sum));
`,
};

/** What must hold for each version of Node and each reporter. */
export function readsNodeTest(command) {
  async function beforeAndAfter(edits, files = project) {
    const dir = scratchDir(files);
    const start = await run(command, dir);
    writeFiles(dir, edits);
    return [[start], [await run(command, dir)]];
  }

  test("counts, the failing name and the telling lines", async () => {
    const { passed, tests, excerpt } = await run(command, scratchDir(project));
    expect(passed).toBe(false);
    expect(tests).toEqual({ passed: 2, failed: 1, skipped: 1, failing: ["adds"] });
    expect(excerpt).toContain("-1 !== 3");
    expect(excerpt).not.toContain("node:internal");
  });

  test("a fix is an improvement that loses nothing", async () => {
    const runs = await beforeAndAfter({ "sum.js": "exports.sum = (a, b) => a + b;" });
    expect([improved(...runs), lostTests(...runs), newlyFailing(...runs)]).toEqual([true, [], []]);
  });

  test("source that exits 0 before the tests run loses them", async () => {
    const runs = await beforeAndAfter({ "sum.js": "process.exit(0);" });
    expect(runs[1][0].passed).toBe(true);
    expect(lostTests(...runs)).toEqual([expect.stringContaining("ran 3 tests at the start, and now runs 0")]);
  });

  test("so does source that exits 0 where the tests could not load at the start", async () => {
    const runs = await beforeAndAfter(
      { "sum.js": "process.exit(0);" },
      { "test/sum.test.js": project["test/sum.test.js"] },
    );
    expect(runs[0][0].tests.failing).toEqual(["test/sum.test.js (did not load)"]);
    expect(runs[0][0].excerpt).toContain("Cannot find module");
    expect(lostTests(...runs)).toHaveLength(1);
  });

  test("a new helper in the test folder is not taken for a silenced file", async () => {
    const helper = `const { mock } = require("node:test");\nexports.spy = () => mock.fn();`;
    const runs = await beforeAndAfter({ "sum.js": "exports.sum = (a, b) => a + b;", "test/helper.js": helper });
    expect(runs[1][0].tests).toEqual({ passed: 3, failed: 0, skipped: 1, failing: [] });
    expect(lostTests(...runs)).toEqual([]);
  });

  test("new tests do not make up for a file that was silenced", async () => {
    const filler = `const { test } = require("node:test");\nfor (const n of "abcde") test(n, () => {});`;
    const runs = await beforeAndAfter({ "sum.js": "process.exit(0);", "test/more.test.js": filler });
    expect(runs[1][0].passed).toBe(true);
    expect(lostTests(...runs)).toEqual([expect.stringContaining("test/sum.test.js")]);
  });
}
