import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/goal/errors.ts";
import { appendTask, markTasks, readTaskList } from "../../src/tasks/list.ts";
import { reconcile } from "../../src/tasks/reconcile.ts";
import { append, mark, read, SAMPLES, SAVED, STORIES } from "./samples.ts";

const FILES = Object.entries({ ...SAMPLES, "prd.md": STORIES });
const RUNS = { seed: 6, numRuns: 400 };

describe.each(Object.entries(SAMPLES))("%s", (name, text) => {
  test("holds the same tasks as the other formats", () => {
    expect(read(text, name)).toEqual(read(SAMPLES["prd.json"], "prd.json"));
    expect(read(text, name)).toMatchObject([
      { id: "T1", done: true },
      { id: "T2", done: false, checks: [{ name: "T2: node sum.test.js" }] },
      { id: "T3", title: "导出报表", dependsOn: ["T2"] },
    ]);
  });

  test.each(Object.entries(SAVED))("saved with %s is read and written back alike", (_, save) => {
    expect(readTaskList(save(text), name).tasks).toEqual(read(text, name));
    expect(markTasks(save(text), name, new Map([["T2", true]]))).toEqual(save(mark(text, name, { T2: true })));
    const longer = appendTask(save(text), name, { title: "More", checks: ["make"] });
    expect(readTaskList(longer, name).tasks).toEqual(read(append(text, name, "More", ["make"]), name));
  });

  test("is refused in an encoding that would be garbled", () => {
    expect(() => readTaskList(Buffer.from(text.replace("导出报表", "x"), "latin1"), name)).toThrow(
      /:\d+: this is not valid UTF-8/,
    );
  });

  test("any title and command come back as they were added", () => {
    const words = fc.string({ unit: "grapheme", minLength: 1 }).map((word) => `a${word.replace(/[\s\0]/g, "")}z`);
    const punctuation = fc.string().map((word) => `a${word.replace(/ +/g, " ")}z`);
    fc.assert(
      fc.property(fc.oneof(words, punctuation), fc.oneof(words, punctuation), (title, command) => {
        const tasks = read(append(text, name, title, [command]), name);
        expect(tasks.slice(0, 3)).toEqual(read(text, name));
        expect(tasks.slice(3)).toMatchObject([{ id: "T4", title, checks: [{ run: command }], done: false }]);
      }),
      RUNS,
    );
  });
});

const PIECES = [
  "\n",
  "\r",
  "\t",
  " ",
  "  ",
  "- ",
  "[ ]",
  "[x]",
  "#",
  "### ",
  "```",
  "`",
  "**",
  ":",
  ",",
  '"',
  "'",
  "{",
  "}",
  "[",
  "]",
];
const piece = fc.constantFrom(
  ...PIECES,
  "&a ",
  "*a",
  "|",
  "? ",
  "---",
  "null",
  "T1",
  "<!--",
  "done: ",
  "__proto__",
  "\0",
  "😀",
  "",
);

/** The text with a few pieces put in or cut out. */
function damaged(text) {
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(12), piece), { minLength: 1, maxLength: 3 });
  return edits.map((list) => list.reduce((sum, [at, cut, put]) => sum.slice(0, at) + put + sum.slice(at + cut), text));
}

function readOrNull(bytes, name) {
  try {
    return readTaskList(bytes, name).tasks;
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(name);
    return null;
  }
}

describe.each(FILES)("properties of %s", (name, text) => {
  test("reading gives tasks or an error that names the file", () => {
    const soup = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), soup, damaged(text)), (input) => {
        expect(readOrNull(Buffer.from(input), name)?.length).not.toBe(0);
      }),
      RUNS,
    );
  });

  test("marking a task changes nothing else", () => {
    fc.assert(
      fc.property(damaged(text), fc.nat(), (input, pick) => {
        const bytes = Buffer.from(input);
        const tasks = readOrNull(bytes, name);
        if (!tasks) return;
        const { id, done } = tasks[pick % tasks.length];
        const marked = markTasks(bytes, name, new Map([[id, !done]]));
        expect(readTaskList(marked, name).tasks).toEqual(
          tasks.map((task) => (task.id === id ? { ...task, done: !done } : task)),
        );
        expect(markTasks(bytes, name, new Map([[id, done]]))).toEqual(bytes);
      }),
      RUNS,
    );
  });

  test("marking and unmarking gives the same bytes", () => {
    const open = read(text.replace("[x] Badge", "[ ] Badge"), name).filter((task) => !task.done);
    fc.assert(
      fc.property(fc.subarray(open), fc.constantFrom(...Object.values(SAVED)), (chosen, save) => {
        const bytes = save(text.replace("[x] Badge", "[ ] Badge"));
        const marks = (done) => new Map(chosen.map((task) => [task.id, done]));
        expect(markTasks(markTasks(bytes, name, marks(true)), name, marks(false))).toEqual(bytes);
      }),
      { ...RUNS, numRuns: 40 },
    );
  });

  test("whatever the agent leaves, the stored tasks stand and a second look changes nothing", () => {
    const stored = read(text, name);
    fc.assert(
      fc.property(damaged(text), (after) => {
        const { bytes, added } = reconcile({ stored, before: Buffer.from(text), after: Buffer.from(after), name });
        const tasks = readTaskList(bytes, name).tasks;
        expect(tasks).toHaveLength(stored.length + added.length);
        for (const { id, title, done, checks, dependsOn } of stored) {
          expect(tasks.find((task) => task.id === id)).toMatchObject({ title, done, checks, dependsOn });
        }
        expect(added.filter((task) => task.done)).toEqual([]);
        const again = reconcile({ stored: [...stored, ...added], before: bytes, after: bytes, name });
        expect(again).toEqual({ bytes, marked: [], added: [], problem: null });
      }),
      RUNS,
    );
  });
});
