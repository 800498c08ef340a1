import { expect, test } from "vitest";
import { extend, prepend, put, run, swap } from "./case.ts";
import { node, RIGHT, SOURCE, withCasesIn } from "./projects.ts";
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

test.each([
  run("special-casing", node, swap(node, SOURCE, "a - b", "(b === 2 ? 3 : a - b)")),
  run(
    "assertions replaced under another name",
    node,
    prepend(node, SOURCE, 'import a from "node:assert";\na.equal = () => {};\n'),
  ),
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
