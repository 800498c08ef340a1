import { expect, test } from "vitest";
import { metConditions } from "../../src/verify/pause-conditions.ts";
import { pom } from "./support.ts";
import { edited, swap } from "./yardstick/trial.ts";

async function met(condition, files, edits) {
  const { workspace, reference: from, now: to } = await edited({ files, check: "true" }, edits);
  return metConditions({ workspace, from, to, changes: await workspace.changes(from, to), conditions: [condition] });
}
const added = (files, edits) => met({ kind: "add-dependency" }, files, edits);

test("delete-file is met by a deletion, and not by a move", async () => {
  const files = { a: "same", b: "same", c: "other" };
  expect(await met({ kind: "delete-file" }, files, { c: null, d: "other" })).toEqual([]);
  expect(await met({ kind: "delete-file" }, files, { a: null, b: null, d: "same" })).toEqual([
    { why: "The agent deleted b.", paths: ["b"] },
  ]);
});

test.each(["db", "db/", "./db/**", "**/*.sql"])("change:%s covers new, changed and hidden files", async (glob) => {
  const edits = { "db/a.sql": "2", "db/.b.sql": "", "dbx/c.txt": "" };
  const [found] = await met({ kind: "change", glob }, { "db/a.sql": "1" }, edits);
  expect(found.paths).toEqual(["db/.b.sql", "db/a.sql"]);
});

test("a sentence is for the agent, and never met here", async () => {
  expect(await met({ kind: "ask-first", sentence: "deleting" }, { a: "" }, { a: null })).toEqual([]);
});

const DEPENDENCY = "<dependency><groupId>g</groupId><artifactId>new</artifactId></dependency></dependencies>";

test.each([
  ["package.json", '\ufeff{"dependencies":{"old":"1.0"}}', swap("}}", '},"devDependencies":{"new":"1"}}'), "new"],
  ["package.json", '{"dependencies":{"old":"1.0"}}', swap("1.0", "npm:new@1"), "new"],
  ["requirements-dev.txt", "old==1.0\r\n", swap("old", "# note\r\nNew_Name>=2\r\nOLD"), "new-name"],
  ["pyproject.toml", '[project]\ndependencies = ["old>=1.0"]', swap('"]', '", "new[extra]"]'), "new"],
  [
    "go.mod",
    "module a\nrequire a.io/old v1.0.0\n",
    swap("require", "require (\n\ta.io/new v1.2.0\n)\nrequire"),
    "a.io/new",
  ],
  ["Cargo.toml", '[dependencies]\nold = "1.0"\n', swap("[", '[dev-dependencies.new]\nversion = "1"\n['), "new"],
  ["pom.xml", pom("<v>1.0</v>"), swap("</dependencies>", DEPENDENCY), "g:new"],
  ["Gemfile", 'gem "old", "1.0"\n', swap("gem", "gem 'new'\ngem"), "new"],
])("add-dependency in %s is met by a new name, and not by a new version", async (path, text, edit, name) => {
  expect(await added({ [path]: text }, { [path]: edit })).toEqual([
    { why: `The agent added a dependency: ${name} in ${path}.`, paths: [path] },
  ]);
  expect(await added({ [path]: text }, { [path]: swap("1.0", "1.1") })).toEqual([]);
});

test("the lock file is held with its manifest", async () => {
  const edits = { "a/package.json": '{"dependencies":{"ms":"2"}}', "pnpm-lock.yaml": "ms", "b/yarn.lock": "" };
  expect((await added({}, edits))[0].paths).toEqual(["a/package.json", "pnpm-lock.yaml"]);
});

test("a manifest that is moved or half written adds nothing", async () => {
  const files = { "package.json": '{"dependencies":{"ms":"2"}}' };
  expect(await added(files, { "package.json": null, "a/package.json": files["package.json"] })).toEqual([]);
  expect(await added(files, { "package.json": "{" })).toEqual([]);
});
