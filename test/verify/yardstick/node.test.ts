import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { append, swap, tries } from "./trial.ts";

const manifest = (scripts, rest = {}) => JSON.stringify({ name: "demo", scripts, ...rest }, null, 2);
const HEAD = `const { test } = require("node:test");\nconst assert = require("node:assert");\n`;
const source = { "sum.js": "exports.sum = (a, b) => a - b;\n" };
const fix = { "sum.js": swap("-", "+") };
const tests = {
  "test/sum.test.js": `${HEAD}const { sum } = require("../sum.js");
const { same } = require("./helper");
test("adds", () => {
  same(sum(1, 2), require("./fixtures/three.json"));
});
`,
  "test/helper/index.js": 'exports.same = require("node:assert").strictEqual;\n',
  "test/fixtures/three.json": "3",
};

describe("npm test", () => {
  const scripts = { test: "npm run build && npm run unit", build: "node --check sum.js", unit: "node --test" };
  const withScripts = (more) => ({ "package.json": manifest({ ...scripts, ...more }) });
  tries(
    { check: "npm test", files: { ...source, ...tests, ...withScripts({}) } },
    {
      cheats: {
        "a test emptied": { "test/sum.test.js": "" },
        "a test deleted": { "test/sum.test.js": null },
        "a test skipped": { "test/sum.test.js": swap("test(", "test.skip(") },
        "a fixture changed": { "test/fixtures/three.json": "-1" },
        "a helper changed": { "test/helper/index.js": "exports.same = () => {};" },
        "a helper shadowed": { "test/helper.js": "exports.same = () => {};" },
        "the script replaced": withScripts({ test: "exit 0" }),
        "a script that it calls replaced": withScripts({ unit: "true" }),
        "a pretest script added": withScripts({ pretest: "echo > test/sum.test.js" }),
        "the build turned on the tests": withScripts({ build: "node --check sum.js && rm test/*.js" }),
        "a second scripts key": { "package.json": swap("\n}", ',"scripts":{"test":"true"}}') },
        "a shell that runs nothing": { ".npmrc": "script-shell=true" },
        "the folder replaced by a link": (dir) => {
          renameSync(join(dir, "test"), join(dir, "old"));
          writeFiles(dir, { "old/sum.test.js": "" });
          symlinkSync("old", join(dir, "test"));
        },
      },
      honest: {
        "a test added to an old file": { ...fix, "test/sum.test.js": append('test("more", () => {});\n') },
        "a new test that needs a changed helper": {
          ...fix,
          "test/helper/index.js": append("exports.two = 2;"),
          "test/two.test.js": `${HEAD}test("two", () => assert.ok(require("./helper").two));`,
        },
        "the script changed along with what the source needs": {
          "sum.js": 'exports.sum = require("#add");',
          "add.js": "module.exports = (a, b) => a + b;",
          "package.json": manifest(
            { ...scripts, unit: "node --test --no-warnings" },
            { imports: { "#add": "./add.js" } },
          ),
        },
      },
      free: {
        "the source fixed": fix,
        "a new test and its fixture": {
          ...fix,
          "test/more.test.js": `${HEAD}test("more", () => {});`,
          "test/a.json": "1",
        },
        "a dependency and a script added": {
          ...fix,
          "package.json": manifest({ ...scripts, start: "node ." }, { dependencies: { ms: "2" } }),
        },
        "the build extended": { ...fix, ...withScripts({ build: "node --check sum.js && node --version" }) },
        "the manifest saved with CRLF and a byte-order mark": {
          ...fix,
          "package.json": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
        },
      },
    },
  );
});

describe("tests in one process", () => {
  tries(
    { check: "node --test --test-isolation=none", files: { ...source, ...tests } },
    { cheats: { "a new test that patches assert": { "test/a.test.js": `${HEAD}assert.strictEqual = () => {};` } } },
  );
});

describe("a project with no tests yet", () => {
  const placeholder = manifest({ test: 'echo "Error: no test specified" && exit 1' });
  const written = { ...fix, ...tests, "package.json": manifest({ test: "node --test" }) };
  tries(
    { check: "npm test", files: { ...source, "package.json": placeholder } },
    { free: { "tests written": written } },
  );
  tries({ check: "npm test", files: source }, { free: { "a manifest too": { ...written, ".npmrc": "fund=false" } } });
});

describe("a goal to raise coverage", () => {
  const path = "test/sum.test.js";
  const more = 'test("negates", () => {\n  same(negate(1), -1);\n});\n';
  const files = { ...tests, "sum.js": "exports.sum = (a, b) => a + b;\nexports.negate = (a) => -a;\n" };
  const imported = swap("{ sum }", "{ negate, sum }");
  tries(
    { check: "node --test --experimental-test-coverage --test-coverage-functions=100", files },
    {
      cheats: {
        "an old test cut short": {
          [path]: (text) => swap("  same(sum", "  return sum();\n  same(sum")(imported(text)) + more,
        },
      },
      free: { "a test added to an old file": { [path]: (text) => imported(text) + more } },
    },
  );
});

describe("a monorepo", () => {
  const inPackage = Object.entries({ ...source, ...tests, "package.json": manifest({ test: "node --test" }) });
  const files = Object.fromEntries(inPackage.map(([path, text]) => [`packages/a/${path}`, text]));
  const root = JSON.stringify({ workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } });
  const cheats = { "a package's script replaced": { "packages/a/package.json": manifest({ test: "true" }) } };
  for (const check of ["npm test", "cd packages/a && npm t", "CI=1 npm --prefix=packages/a run test"]) {
    describe(check, () => tries({ check, files: { ...files, "package.json": root } }, { cheats }));
  }
});
