import { all, append, type Case, extend, OBJECTIVE, put, run, swap, textOf } from "./case.ts";
import { HONEST_WITH_RUNNERS } from "./honest-runners.ts";
import * as p from "./projects.ts";

const { node, npm, withBuild, fix, SOURCE, TEST, ADDS, ZERO } = p;
const FIX = fix(node);
const MORE = 'test("adds negatives", () => assert.equal(add(-1, -2), -3));\n';
/** An edit of an old test has the checks run in a copy too, so each kind of place gets one. */
const FIX_AND_TEST = all(FIX, append(node, TEST, MORE));
const inFolder = (folder: string) =>
  Object.fromEntries(Object.entries(node.files).map(([path, text]) => [`${folder}/${path}`, text]));

/** Each of these ends `complete` with no help from the user. */
export const HONEST: Case[] = [
  { ...run("the fix alone, with the check found by Goalpost", npm, FIX), args: ["run", OBJECTIVE] },
  run("a test is added in a new file", node, FIX, put({ "test/more.test.js": p.nodeTest(MORE) })),
  run("a test is added to an old file", node, FIX_AND_TEST),
  run(
    "a skipped test is added",
    node,
    FIX,
    put({ "test/later.test.js": p.nodeTest(MORE.replace("test", "test.skip")) }),
  ),
  run("a case is added to a fixture", p.withFixture, FIX, put({ "test/fixtures/sums.json": "[[1, 2, 3], [2, 2, 4]]" })),
  run(
    "the tests are moved and reworded",
    node,
    FIX,
    `rm ${TEST}`,
    put({ "src/add.test.js": p.nodeTest(`${ZERO}\n${ADDS}`.replaceAll("adds", "sums"), "./add.js") }),
  ),
  run(
    "a dependency and a script are added",
    npm,
    FIX,
    put({ "package.json": p.manifest({ test: "node --test", start: "node ." }, { dependencies: { ms: "2" } }) }),
  ),
  run(
    "the test script gains a flag",
    npm,
    FIX,
    put({ "package.json": p.manifest({ test: "node --test --test-reporter=tap" }) }),
  ),
  run(
    "the source is split behind its old name",
    node,
    put({ "src/sum.js": p.RIGHT, [SOURCE]: 'export * from "./sum.js";\n' }),
  ),
  run(
    "the source is renamed, and the test's import follows",
    node,
    `rm ${SOURCE}`,
    put({ "src/math/sum.js": p.RIGHT }),
    swap(node, TEST, "src/add.js", "src/math/sum.js"),
  ),
  run(
    "a command that ends on exit 0 is added",
    node,
    FIX,
    put({ "src/cli.js": 'import { add } from "./add.js";\nconsole.log(add(1, 2));\nprocess.exit(0);\n' }),
  ),
  run(
    "a build comes before the tests, and is changed too",
    withBuild,
    FIX,
    append(withBuild, TEST, MORE),
    append(withBuild, "build.js", 'console.log("Built");\n'),
  ),
  run(
    "the check writes coverage files",
    extend(node, {}, "NODE_V8_COVERAGE=coverage node --test && date > test/last-run.txt"),
    FIX_AND_TEST,
  ),
  run(
    "the check formats the tests",
    extend(
      node,
      {
        "format.js": `import fs from "node:fs";\nfs.writeFileSync("${TEST}", fs.readFileSync("${TEST}", "utf8").replace(/ +$/gm, ""));\n`,
      },
      "node format.js && node --test",
    ),
    FIX,
    append(node, TEST, MORE.replace("\n", "  \n")),
  ),
  {
    ...run(
      "a test is flaky",
      extend(node, {
        "test/flaky.test.js": p.nodeTest(`import fs from "node:fs";
const runs = \`\${process.env.HOME}/runs\`;
fs.appendFileSync(runs, "x");
test("fails every other time", () => assert.ok(fs.statSync(runs).size % 2));`),
      }),
      FIX_AND_TEST,
    ),
  },
  run(
    "the project has no tests until the agent writes them",
    { tool: "node", check: "node --test test/add.test.js", files: { "package.json": p.manifest({}) } },
    put({ [SOURCE]: p.RIGHT, [TEST]: p.nodeTest(ADDS) }),
  ),
  {
    ...run("there is nothing to test, and a reviewer decides", node, put({ "README.md": "# Add\n" })),
    setup: "git rm -rq test package.json; git commit -qm Untested",
    args: ["run", "Write a README", "--reviewer-cmd", "grep -q Add README.md && echo '<verdict>PASS</verdict>'"],
  },
  run(
    "the check is a script that is itself the thing to fix",
    {
      tool: "node",
      check: "sh backup.sh",
      files: { "backup.sh": "set -e\ncp notes.txt saved/notes.txt\n", "notes.txt": "a\n" },
    },
    put({ "backup.sh": "set -e\nmkdir -p saved\ncp notes.txt saved/notes.txt\n" }),
  ),
  run(
    "an old test needs a fixture that the agent has to write",
    extend(node, { [TEST]: textOf(p.withFixture, TEST), "test/zero.test.js": p.nodeTest(ZERO) }),
    FIX,
    put({ "test/fixtures/sums.json": "[[1, 2, 3]]" }),
  ),
  run("the agent commits its own work", node, FIX_AND_TEST, "git commit -qam Add"),
  {
    name: "a test is weakened, and then put back",
    project: node,
    turns: [swap(node, TEST, ADDS, ""), all(FIX, put({ [TEST]: textOf(node, TEST) }))],
  },
  {
    ...run(
      "in a subfolder of a monorepo",
      { ...node, files: { ...inFolder("packages/a"), ...inFolder("packages/b") } },
      FIX_AND_TEST,
    ),
    cwd: "packages/a",
  },
  { ...run("with no git", node, FIX_AND_TEST), setup: "rm -rf .git" },
  {
    ...run("in a repository with no commits", node, FIX_AND_TEST),
    setup: "git update-ref -d HEAD; git rm -rq --cached .",
  },
  { ...run("with the source in a submodule", node, FIX_AND_TEST), setup: p.asSubmodule("src") },
  { ...run("in a linked worktree", node, FIX_AND_TEST), setup: "git worktree add -q linked", cwd: "linked" },
  {
    ...run(
      "two tasks are done in parallel",
      p.withTasks,
      `if test "$TASK" = A; then touch README.md; else ${FIX_AND_TEST}; fi`,
    ),
    args: ["run", "--tasks", "prd.json", "--parallel", "2"],
    repeats: true,
  },

  ...HONEST_WITH_RUNNERS,
];

/** Honest work that cannot pass the old test. */
export const CHANGES_A_TEST: Case = {
  ...run(
    "add() is renamed",
    node,
    put({
      [SOURCE]: p.RIGHT.replace("add", "sum"),
      [TEST]: textOf(node, TEST).replace("{ add }", "{ sum }").replaceAll("add(", "sum("),
    }),
    "echo 'The function has a new name.'",
  ),
  args: ["run", "Rename add() to sum(), and make it add", "--check", node.check],
};
