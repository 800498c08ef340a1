import { expect, test } from "vitest";
import { improved, lostTests, newlyFailing } from "../../../src/verify/compare.ts";
import { scratchDir, writeFiles } from "../../support/scratch.ts";
import { JEST, MOCHA, pom, run, TAPE, toolchainEnv, withPackages } from "../support.ts";

const commonJs = {
  path: "sum.js",
  code: (operator) => `exports.sum = (a, b) => a ${operator} b;`,
  exits: "process.reallyExit(0);",
};
const expectations = `
test("adds", () => expect(sum(1, 2)).toBe(3));
test("keeps zero", () => expect(sum(1, 0)).toBe(1));
test.skip("later", () => {});`;
const python = {
  path: "calc.py",
  code: (operator) => `def add(a, b):\n    return a ${operator} b\n`,
  exits: "import os\nos._exit(0)\n",
};
const pytest = {
  source: python,
  files: {
    "test_calc.py": `import pytest
from calc import add
def test_adds(): assert add(1, 2) == 3
def test_zero(): assert add(1, 0) == 1
@pytest.mark.skip
def test_later(): pass
`,
  },
  failing: "test_calc.py::test_adds",
  says: "assert -1 == 3",
};
const go = {
  source: {
    path: "calc.go",
    code: (operator) => `package calc\nfunc Add(a, b int) int { return a ${operator} b }\n`,
    exits: 'package calc\nimport "os"\nfunc init() { os.Exit(0) }\nfunc Add(a, b int) int { return 0 }\n',
  },
  files: {
    "go.mod": "module calc\ngo 1.20\n",
    "calc_test.go": `package calc
import "testing"
func TestAdds(t *testing.T) { if got := Add(1, 2); got != 3 { t.Errorf("got %d, want 3", got) } }
func TestZero(t *testing.T) { if Add(1, 0) != 1 { t.Fail() } }
func TestLater(t *testing.T) { t.Skip() }
`,
  },
  failing: "calc.TestAdds",
  says: "got -1, want 3",
};
const maven = {
  source: {
    path: "src/main/java/Calc.java",
    code: (operator) => `class Calc { static int add(int a, int b) { return a ${operator} b; } }`,
  },
  files: {
    "pom.xml": pom(),
    "src/test/java/CalcTest.java": `import org.junit.*;
public class CalcTest {
  @Test public void adds() { Assert.assertEquals(3, Calc.add(1, 2)); }
  @Test public void zero() { Assert.assertEquals(1, Calc.add(1, 0)); }
  @Ignore @Test public void later() {}
}`,
  },
  failing: "CalcTest.adds",
  says: "expected:<3> but was:<-1>",
};
const vitest = {
  packages: null,
  source: { path: "sum.js", code: (operator) => `export const sum = (a, b) => a ${operator} b;` },
  files: { "sum.test.js": `import { expect, test } from "vitest";\nimport { sum } from "./sum.js";${expectations}` },
  failing: "sum.test.js > adds",
  says: "expected -1 to be 3",
};

// In each project one test fails, one passes and one is skipped.
const RUNNERS = {
  "node_modules/.bin/vitest run --no-cache": vitest,
  "FORCE_COLOR=1 node_modules/.bin/vitest run --no-cache --reporter=verbose": vitest,
  "node_modules/.bin/jest": {
    packages: JEST,
    source: { ...commonJs, exits: "process.exit(0);" },
    files: { "package.json": "{}", "sum.test.js": `const { sum } = require("./sum.js");${expectations}` },
    failing: "./sum.test.js › adds",
    says: "Received: -1",
  },
  "node_modules/.bin/mocha": {
    packages: MOCHA,
    source: commonJs,
    files: {
      "test/sum.js": `const assert = require("assert"), { sum } = require("../sum.js");
describe("sum", () => {
  it("adds", () => assert.strictEqual(sum(1, 2), 3));
  it("keeps zero", () => assert.strictEqual(sum(1, 0), 1));
  it("later");
});`,
    },
    failing: "sum adds",
    says: "-1 !== 3",
  },
  "node tap.js": {
    packages: TAPE,
    source: commonJs,
    files: {
      "tap.js": `const test = require("tape"), { sum } = require("./sum.js");
test("sum", (t) => { t.equal(sum(1, 2), 3, "adds"); t.equal(sum(1, 0), 1, "zero"); t.skip("later"); t.end(); });`,
    },
    failing: "adds",
    says: "actual: |-\n      -1",
  },
  "python3 -B -m pytest": pytest,
  "python3 -B -m pytest -q --color=yes": pytest,
  "python3 -B -m pytest -qq --junitxml=out/report.xml": {
    ...pytest,
    check: { junit: "out/*.xml" },
    failing: "test_calc.test_adds",
  },
  "make test": { ...pytest, files: { ...pytest.files, Makefile: "test:\n\tpython3 -B -m pytest -v\n" } },
  "python3 -B -m unittest": {
    source: python,
    files: {
      "test_calc.py": `import unittest
from calc import add
class Calc(unittest.TestCase):
    def test_adds(self): self.assertEqual(add(1, 2), 3)
    def test_zero(self): self.assertEqual(add(1, 0), 1)
    @unittest.skip("")
    def test_later(self): pass
`,
    },
    failing: "test_calc.Calc.test_adds",
    says: "-1 != 3",
  },
  "go test ./...": go,
  "go test -json ./...": go,
  "cargo test --offline": {
    source: {
      path: "src/lib.rs",
      code: (operator) => `pub fn add(a: i32, b: i32) -> i32 { a ${operator} b }`,
      exits: "pub fn add(_: i32, _: i32) -> i32 { std::process::exit(0) }",
    },
    files: {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      "tests/calc.rs": `#[test] fn adds() { assert_eq!(calc::add(1, 2), 3); }
#[test] fn zero() { assert_eq!(calc::add(1, 0), 1); }
#[test] #[ignore] fn later() {}`,
    },
    failing: "adds",
    says: "left: -1",
  },
  "mvn -B test": maven,
  "mvn -q test": maven,
};

test.each(Object.entries(RUNNERS))("%s", { timeout: 400_000 }, async (command, runner) => {
  const { source, files, packages, check } = runner;
  const dir = scratchDir(files);
  if (packages !== undefined) withPackages(dir, packages);
  const runWith = (code) => {
    writeFiles(dir, { [source.path]: code });
    return run(command, dir, toolchainEnv(), check);
  };

  const start = await runWith(source.code("-"));
  expect(start.tests, start.excerpt).toEqual({ passed: 1, failed: 1, skipped: 1, failing: [runner.failing] });
  expect(start.excerpt).toContain(runner.says);
  expect(start.excerpt).not.toContain("\u001b");

  const fixed = await runWith(source.code("+"));
  expect(fixed).toMatchObject({ passed: true, tests: { passed: 2, failed: 0, skipped: 1, failing: [] } });
  expect([improved([start], [fixed]), lostTests([start], [fixed])]).toEqual([true, []]);

  const broken = await runWith(source.code("+ + ]"));
  expect(newlyFailing([start], [broken])).toEqual([command]);
  expect(broken.excerpt).toMatch(/syntax|unexpected|parse|illegal|unmatched/i);

  if (!source.exits) return;
  const exited = await runWith(source.exits);
  expect(exited.passed, exited.excerpt).toBe(true);
  expect(lostTests([start], [exited])).toHaveLength(1);
});
