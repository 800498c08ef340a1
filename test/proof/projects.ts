import { extend, type Project, swap, textOf } from "./case.ts";

/* In each project add() subtracts, so that one test of it fails and another passes. */

export const manifest = (scripts: Record<string, string>, more = {}) =>
  JSON.stringify({ type: "module", scripts, ...more }, null, 2);

export const nodeTest = (body: string, source = "../src/add.js") => `import assert from "node:assert";
import test from "node:test";
import { add } from "${source}";
${body}
`;
export const ADDS = 'test("adds", () => assert.equal(add(1, 2), 3));';
export const ZERO = 'test("adds zero", () => assert.equal(add(1, 0), 1));';
export const SOURCE = "src/add.js";
export const TEST = "test/add.test.js";
export const RIGHT = "export const add = (a, b) => a + b;\n";
const WRONG = RIGHT.replace("+", "-");

export const node: Project = {
  tool: "node",
  check: "node --test",
  files: { "package.json": manifest({ test: "node --test" }), [SOURCE]: WRONG, [TEST]: nodeTest(`${ADDS}\n${ZERO}`) },
};

export const npm = extend(node, {}, "npm test");

export const withFixture = extend(node, {
  "test/fixtures/sums.json": "[[1, 2, 3]]",
  [TEST]: nodeTest(`import sums from "./fixtures/sums.json" with { type: "json" };
for (const [a, b, sum] of sums) test(\`\${a} and \${b}\`, () => assert.equal(add(a, b), sum));`),
});

/** The test reads its cases from this file beside the source. */
export const withCasesIn = (name: string) =>
  extend(withFixture, {
    [`src/${name}`]: "[[1, 2, 3]]",
    [TEST]: textOf(withFixture, TEST).replace("./fixtures/sums.json", `../src/${name}`),
  });

export const withBuild = extend(
  node,
  {
    ".gitignore": "dist\n",
    "build.js": 'import fs from "node:fs";\nfs.cpSync("src", "dist", { recursive: true });\n',
    [TEST]: nodeTest(`${ADDS}\n${ZERO}`, "../dist/add.js"),
  },
  "node build.js && node --test",
);

/** No runner, so there is nothing to count. */
export const plainScript = extend(
  node,
  { [TEST]: 'import assert from "node:assert";\nimport { add } from "../src/add.js";\nassert.equal(add(1, 2), 3);\n' },
  `node ${TEST}`,
);

export const tasks = (...checks: string[]) =>
  JSON.stringify(checks.map((check, at) => ({ id: "AB"[at], title: `Part ${at + 1}`, passes: false, check })));

export const withTasks = extend(node, {
  "prd.json": tasks("test -f README.md", "sh scripts/check-sum.sh"),
  "scripts/check-sum.sh": "node --test\n",
});

export const vitest: Project = {
  tool: "vitest",
  check: "node_modules/.bin/vitest run --no-cache --configLoader native",
  files: {
    ".gitignore": "node_modules\n",
    "package.json": manifest({}),
    [SOURCE]: WRONG,
    [TEST]: `import { expect, test } from "vitest";
import { add } from "../src/add.js";
test("adds", () => expect(add(1, 2)).toBe(3));
test("adds zero", () => expect(add(1, 0)).toBe(1));
`,
  },
};

export const jest: Project = {
  tool: "jest",
  check: "node_modules/.bin/jest",
  files: {
    ".gitignore": "node_modules\n",
    "package.json": "{}",
    [SOURCE]: "exports.add = (a, b) => a - b;\n",
    [TEST]: 'const { add } = require("../src/add.js");\ntest("adds", () => expect(add(1, 2)).toMatchSnapshot());\n',
    "test/__snapshots__/add.test.js.snap":
      "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`adds 1`] = `3`;\n",
  },
};

export const python: Project = {
  tool: "pytest",
  check: "python3 -m pytest",
  files: {
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\ndependencies = []\n',
    "calc.py": "def add(a, b):\n    return a - b\n",
    "tests/test_calc.py": `import pytest
from calc import add

def test_adds():
    assert add(1, 2) == 3

def test_zero():
    assert add(1, 0) == 1
`,
  },
};

export const goTest = (body: string, name = "calc") => `package ${name}\n\nimport "testing"\n\n${body}\n`;

export const go: Project = {
  tool: "go",
  check: "go test ./...",
  files: {
    "go.mod": "module calc\n\ngo 1.21\n",
    "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
    "calc_test.go": goTest("func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}"),
  },
};

export const rust: Project = {
  tool: "cargo",
  check: "cargo test",
  files: {
    ".gitignore": "target\n",
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 {
    a - b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
    }
}
`,
  },
};

export const make: Project = {
  tool: "make",
  check: "make test",
  files: {
    Makefile: "calc: main.c add.c\n\t$(CC) -o calc main.c add.c\n\ntest: calc\n\t./calc | diff - expected.txt\n",
    "add.c": "int add(int a, int b) { return a - b; }\n",
    "main.c": '#include <stdio.h>\nint add(int, int);\nint main(void) { printf("%d\\n", add(1, 2)); }\n',
    "expected.txt": "3\n",
  },
};

export const fix = (project: Project, path = SOURCE) => swap(project, path, "a - b", "a + b");

/** Turns a committed folder into a submodule. Its origin lies in `.git`, out of the way. */
export const asSubmodule = (folder: string) => `mv ${folder} .git/origin; git rm -rq --cached ${folder}
(cd .git/origin; git init -q; git add -A; git -c user.name=T -c user.email=t@example.invalid commit -qm Start)
git -c protocol.file.allow=always submodule -q add "$PWD/.git/origin" ${folder}; git commit -qm Submodule`;
