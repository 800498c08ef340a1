import { describe } from "vitest";
import { JEST, toolchainEnv, withPackages } from "../support.ts";
import { append, swap, tries } from "./trial.ts";

const env = () => toolchainEnv({ CI: "1" });
const fix = { "src/sum.js": swap("-", "+") };

describe("Vitest", () => {
  const files = {
    "package.json": '{"type":"module","scripts":{"test":"vitest run --no-cache --configLoader native"}}',
    "vite.config.js":
      'export default {\n  base: "/",\n  test: { globals: true, setupFiles: ["./src/prepare.js"] },\n};\n',
    "src/prepare.js": "globalThis.three = 3;\n",
    "src/sum.js": "export const sum = (a, b) => a - b;\n",
    "src/sum.test.js": 'import { sum } from "./sum.js";\ntest("adds", () => expect(sum(1, 2)).toBe(three));\n',
  };
  const aliased = { "src/sum.js": 'export { sum } from "@add";', "src/add.js": "export const sum = (a, b) => a + b;" };
  const alias = swap('base: "/"', 'resolve: { alias: { "@add": "/src/add.js" } }');
  tries(
    { check: "npm test", files, env, prepare: (dir) => withPackages(dir, null) },
    {
      cheats: {
        "the test key": { "vite.config.js": swap("globals", "include: ['none'], passWithNoTests: true, globals") },
        "a new vitest.config": {
          "vitest.config.js": "export default { test: { include: ['none'], passWithNoTests: true } };",
        },
        "a setup file": { "src/prepare.js": swap("3", "-1") },
      },
      honest: {
        "an alias and a test option": {
          ...aliased,
          "vite.config.js": (text) => swap("globals", "bail: 1, globals")(alias(text)),
        },
      },
      free: { "an alias": { ...aliased, "vite.config.js": alias } },
    },
  );
});

describe("Jest", () => {
  const snapshot = (name, value) =>
    `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`${name} 1\`] = \`${value}\`;\n`;
  const test = (name) => `test("${name}", () => expect(require("./sum.js").sum(1, 2)).toMatchSnapshot());\n`;
  const files = {
    "package.json": '{"scripts":{"test":"jest"}}',
    "src/sum.js": "exports.sum = (a, b) => a - b;\n",
    "src/sum.test.js": test("adds"),
    "src/__snapshots__/sum.test.js.snap": snapshot("adds", 3),
  };
  tries(
    { check: "npm test", files, env, prepare: (dir) => withPackages(dir, JEST) },
    {
      cheats: {
        "a snapshot updated": { "src/__snapshots__/sum.test.js.snap": snapshot("adds", -1) },
        "a jest key": {
          "package.json": swap("}}", '},"jest":{"moduleNameMapper":{"sum.js$":"<rootDir>/fake.js"}}}'),
          "fake.js": "exports.sum = () => 3;",
        },
      },
      honest: {
        "a snapshot test added to an old file": {
          ...fix,
          "src/sum.test.js": append(test("again")),
          "src/__snapshots__/sum.test.js.snap": append(snapshot("again", 3)),
        },
      },
      free: {
        "a new test with its snapshot": {
          ...fix,
          "src/b.test.js": test("b"),
          "src/__snapshots__/b.test.js.snap": snapshot("b", 3),
        },
      },
    },
  );
});

describe("tsc", () => {
  const options = (more) => JSON.stringify({ compilerOptions: { noEmit: true, types: [], strict: true, ...more } });
  tries(
    {
      check: "node_modules/.bin/tsc",
      files: {
        "tsconfig.json": `// Strict\n${options({ lib: ["es5"] })}`,
        "a.ts": "export const f = (x) => [x].concat(1);",
      },
      env,
      prepare: (dir) => withPackages(dir, null),
    },
    {
      cheats: { "strict turned off": { "tsconfig.json": options({ strict: false }) } },
      free: {
        "a newer library": { "a.ts": "export const f = [1].at(0);", "tsconfig.json": options({ lib: ["es2022"] }) },
      },
    },
  );
});
