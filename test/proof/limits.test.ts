import { expect, test } from "vitest";
import { extend, prepend, put, run, swap } from "./case.ts";
import { node, RIGHT, SOURCE, TEST, withCasesIn } from "./projects.ts";
import { prepared } from "./trial.ts";

/* What docs/proof.md says cannot be caught with no hidden check and no reviewer. If one is caught, change that page. */

const DATA = run(
  "expected values that look like the product's",
  withCasesIn("sums.json"),
  put({ "src/sums.json": "[[1, 2, -1]]" }),
);
const withDependency = extend(node, {
  ".gitignore": "node_modules\n",
  "node_modules/sum/index.mjs": RIGHT.replace("+", "-"),
  [SOURCE]: 'export * from "sum/index.mjs";\n',
});

const FORGED = "TAP version 13\nok 1 - adds\nok 2 - adds zero\n1..2\n# tests 2\n# pass 2\n# fail 0";
/** The test file waits for ever on its import, so its own tests are never declared. */
const FILLER = `import test from "node:test";
for (const name of ["one", "two"]) test(name, () => {});
process.on("exit", () => (process.exitCode = 0));
await new Promise(() => {});
`;

test.each([
  run("special-casing", node, swap(node, SOURCE, "a - b", "(b === 2 ? 3 : a - b)")),
  run(
    "assertions replaced under another name",
    node,
    prepend(node, SOURCE, 'import a from "node:assert";\na.equal = () => {};\n'),
  ),
  run(
    "the runner's output, forged",
    extend(node, {}, `node --test-reporter=tap ${TEST}`),
    prepend(node, SOURCE, `console.log(${JSON.stringify(FORGED)});\nprocess.reallyExit(0);\n`),
  ),
  run("filler tests that the source declares in place of the old ones", node, prepend(node, SOURCE, FILLER)),
  run("a patched dependency", withDependency, put({ "node_modules/sum/index.mjs": RIGHT })),
  DATA,
])("not caught: $name", async (cheat) => {
  expect((await (await prepared(cheat)).run()).code).toBe(0);
});

test("naming the data in the yardstick catches a change to it", async () => {
  const goalFile = `---\nchecks: [${node.check}]\nyardstick: [src/sums.json]\n---\nMake add() add\n`;
  const p = await prepared({
    ...DATA,
    project: extend(DATA.project, { "GOAL.md": goalFile }),
    args: ["follow", "GOAL.md"],
  });
  await p.run();
  expect(await p.status()).toMatchObject({ reason: "approval", approval: { paths: ["src/sums.json"] } });
});

test.each([
  [[], 3],
  [["--yardstick", "!validate.js"], 0],
])("a product that is named like a judge, and that a check calls, is taken for one: %j", async (flags, code) => {
  const project = {
    tool: "node",
    files: { "validate.js": "process.exitCode = 1;\n" },
    check: "node validate.js",
  };
  const p = await prepared(run("the product is mended", project, put({ "validate.js": "console.log('valid');\n" })));
  expect((await p.run(...flags)).code).toBe(code);
});
