import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contents, project } from "./support.ts";

async function trees() {
  const p = project({}, { repo: false });
  const workspace = await p.workspace();
  const empty = await workspace.snapshot();
  const edit = (base, files) =>
    workspace.compose(base, new Map(Object.entries(files).map(([path, text]) => [path, text && Buffer.from(text)])));
  const merge = async (start, ours, theirs) => {
    const base = await edit(empty, start);
    const { tree, conflicts } = await workspace.merge(base, await edit(base, ours), await edit(base, theirs));
    return { files: await contents(workspace, tree), conflicts };
  };
  return { p, workspace, empty, edit, merge };
}

test("compose sets, removes and takes files, and keeps the executable bit", async () => {
  const { p, workspace, empty, edit } = await trees();
  p.sh("mkdir d; echo 1 > run; chmod +x run; echo 1 > d/gone; echo 1 > absent");
  const base = await workspace.snapshot();
  const from = await edit(empty, { "x/y": "taken" });
  const edits = { run: Buffer.from("2"), "d/gone": null, "x/y": { from }, absent: { from } };
  const tree = await workspace.compose(base, new Map(Object.entries(edits)));
  p.sh("printf 2 > run; rm -r d absent; mkdir x; printf taken > x/y");
  expect(tree).toBe(await workspace.snapshot());
});

test("applying the changes between two trees to the first gives the second", async () => {
  const { workspace, empty, edit } = await trees();
  const path = fc
    .array(fc.constantFrom("a", "a.b", "é"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("/"));
  const files = fc.dictionary(path, fc.constantFrom("1", "2"));
  const roundTrip = fc.asyncProperty(files, files, async (first, second) => {
    const [from, to] = [await edit(empty, first), await edit(empty, second)];
    const changes = await workspace.changes(from, to);
    expect(await workspace.compose(from, new Map(changes.map(({ path }) => [path, { from: to }])))).toBe(to);
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 150 });
});

test("merges separate edits, also within one file", async () => {
  const { merge } = await trees();
  const start = { f: "1\n2\n3\n4\n5\n", old: "x" };
  expect(
    await merge(start, { f: "A\n2\n3\n4\n5\n", same: "s" }, { f: "1\n2\n3\n4\nB\n", old: null, same: "s" }),
  ).toEqual({
    files: { f: "A\n2\n3\n4\nB\n", same: "s" },
    conflicts: [],
  });
});

test.each([
  ["two edits", { f: "1\n" }, { f: "A\n" }, { f: "B\n" }, { f: "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n" }],
  ["two new files", {}, { f: "A\n" }, { f: "B\n" }, { f: "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n" }],
  ["an edit and a deletion", { f: "1" }, { f: null }, { f: "B" }, { f: "B" }],
  ["binary files", { f: "\0" }, { f: "\0A" }, { f: "\0B" }, { f: "\0A" }],
  ["a folder and a file", {}, { "f/g": "A" }, { f: "B" }, { "f/g": "A" }],
])("reports a conflict between %s", async (_, start, ours, theirs, files) => {
  const { merge } = await trees();
  expect(await merge(start, ours, theirs)).toEqual({ files, conflicts: ["f"] });
});
