import { describe, expect, test } from "vitest";
import { reconcile } from "../../src/tasks/reconcile.ts";
import { append, lines, mark, read, SAMPLES, STORIES } from "./samples.ts";

function turn(name, before, after, stored = read(before, name)) {
  const result = reconcile({
    stored,
    before: Buffer.from(before),
    after: after === null ? null : Buffer.from(after),
    name,
  });
  return { ...result, bytes: result.bytes.toString() };
}

describe.each(Object.entries(SAMPLES))("%s", (name, text) => {
  test("an untouched list stays", () => {
    expect(turn(name, text, text)).toEqual({ bytes: text, marked: [], added: [], problem: null });
  });

  test("ticks are claims, and every mark is put back", () => {
    const after = mark(text, name, { T1: false, T2: true, T3: true });
    expect(turn(name, text, after)).toEqual({ bytes: text, marked: ["T2", "T3"], added: [], problem: null });
  });

  test("an added task is kept, and is open", () => {
    const longer = append(text, name, "More", ["make"]);
    expect(turn(name, text, mark(longer, name, { T4: true }))).toMatchObject({
      bytes: longer,
      added: [{ id: "T4", title: "More", done: false }],
      problem: null,
    });
  });

  test.each([
    ["title", "Sum by month", "Sum"],
    ["description", "Group the rows first.", "Skip it."],
    ["criteria", "Rounds to cents", "Rounds somehow"],
    ["checks", "node sum.test.js", "exit 0"],
    ["dependencies", /(depends ?on\W+)T2/i, "$1T1"],
  ])("a change to the %s is undone, and the new task survives", (part, from, to) => {
    const longer = append(text, name, "More", ["make"]);
    const result = turn(name, text, mark(longer, name, { T2: true }).replace(from, to));
    expect(result).toMatchObject({ bytes: longer, marked: ["T2"], added: [{ id: "T4" }] });
    expect(result.problem).toContain(`${name} was restored, because the ${part} of task T`);
  });

  test.each([
    [null, /deleted/],
    ["{[", /could no longer be read/],
    ["", /has no tasks/],
  ])("a list left as %j is restored", (after, problem) => {
    expect(turn(name, text, after)).toEqual({
      bytes: text,
      marked: [],
      added: [],
      problem: expect.stringMatching(problem),
    });
  });
});

test("a dropped task comes back, and its rewording is no new task", () => {
  const before = lines("- [ ] Easy", "- [ ] Hard", "- [ ] Last");
  const result = turn(
    "plan.md",
    before,
    lines("- [x] Easy", "- [x] Less hard", "- [ ] Last", "- [ ] New", "  - [ ] Works"),
  );
  expect(result.bytes).toBe(before + lines("- [ ] New", "  - [ ] Works"));
  expect(result.problem).toMatch(/"Hard"\) was dropped/);
});

test("a renumbered task is no new task", () => {
  const before = lines("- [ ] T1: a", "- [ ] T2: b");
  expect(turn("plan.md", before, before.replace("T2", "T3"))).toMatchObject({ bytes: before, added: [] });
});

test("notes, new criteria, ticked steps and a new order are kept", () => {
  const before = lines("- [ ] a", "  - [ ] one", "  Status: open", "- [/] b");
  const after = lines(
    "- [/] b",
    "- [ ] a",
    "  - [x] one",
    "  - [ ] two",
    "  Status: nearly",
    "  - Note: see x.ts",
    "",
    "More.",
  );
  expect(turn("plan.md", before, after)).toEqual({ bytes: after, marked: [], added: [], problem: null });
  const json = SAMPLES["prd.json"].replace('"notes": ""', '"notes": "Use cents."');
  expect(turn("prd.json", SAMPLES["prd.json"], json)).toMatchObject({ bytes: json, problem: null });
});

test("a heading's last box is a claim, and only that box is cleared", () => {
  expect(turn("prd.md", STORIES, STORIES.replace("[ ]", "[x]"))).toMatchObject({ bytes: STORIES, marked: ["US-002"] });
  const fresh = STORIES.replace("[x] Badge", "[ ] Badge");
  expect(turn("prd.md", fresh, STORIES)).toMatchObject({ bytes: STORIES, marked: [] });
});

test("one of two marks is a claim, and the old words come back", () => {
  const before = '[{"id": "a", "title": "A", "passes": false, "status": "in review"}]';
  expect(turn("t.json", before, before.replace("false", "true"))).toMatchObject({ bytes: before, marked: ["a"] });
  expect(turn("t.json", before, before.replace("in review", "done"))).toMatchObject({ bytes: before, marked: ["a"] });
});

test("the agent is not blamed for what the user changed between turns", () => {
  const stored = read(lines("- [ ] T1: a", "- [ ] T2: b"), "plan.md");
  const before = lines("- [ ] T1: a, reworded", "- [ ] T3: c");
  expect(turn("plan.md", before, before, stored)).toMatchObject({
    bytes: before,
    added: [{ id: "T3" }],
    problem: null,
  });
});

test("a list that was broken before the turn is judged by the stored tasks", () => {
  const text = SAMPLES["prd.json"];
  const stored = read(text, "prd.json");
  expect(turn("prd.json", "{", text, stored)).toMatchObject({ bytes: text, problem: null });
  expect(turn("prd.json", "{", "{", stored)).toEqual({ bytes: "{", marked: [], added: [], problem: null });
});
