import { describe, expect, test } from "vitest";
import * as samples from "./samples.ts";

const { lines, SAMPLES, STORIES } = samples;
const read = (...rows) => samples.read(lines(...rows), "plan.md");
const titles = (...rows) => read(...rows).map((task) => task.title);
const mark = (text, marks) => samples.mark(text, "plan.md", marks);
const append = (text, title, checks) => samples.append(text, "plan.md", title, checks);

describe("boxes", () => {
  test("are tasks under any heading, with any bullet", () => {
    const tasks = read(
      "## Phase 1: Start",
      "- [ ] a",
      " - [x] b",
      "## P0: Now",
      "* [X] c",
      "## 2. Later",
      "1. [/] d",
      "+ [] e",
    );
    expect(tasks.map(({ title, done }) => `${title} ${done}`)).toEqual([
      "a false",
      "b true",
      "c true",
      "d false",
      "e false",
    ]);
  });

  test("are no tasks in code, comments or open questions, and a link is no box", () => {
    const hidden = [
      "````md",
      "```",
      "- [ ] code",
      "```",
      "````",
      "<!--",
      "- [ ] comment",
      "-->",
      "- [x](https://example.com)",
    ];
    expect(titles(...hidden, "## Open Questions", "- [ ] why?", "## Next", "- [ ] real")).toEqual(["real"]);
  });

  test("that are nested are steps, and ticking them all does not close the parent", () => {
    expect(read("- Backend", "  - [ ] a", "    - [x] one", "", "      - [x] two", "  - [ ] b")).toMatchObject([
      { title: "a", criteria: ["one", "two"], done: false },
      { title: "b", criteria: [] },
    ]);
  });

  test.each([
    ["**T1** Do it", "T1"],
    ["**T1:** Do it", "T1"],
    ["**T1**: Do it", "T1"],
    ["**T1: Do it**", "T1"],
    ["**2.1** — Do it", "2.1"],
    ["T1: Do it", "T1"],
    ["T001 Do it", "T001"],
    ["us-003: Do it", "us-003"],
    ["[AUTH-7] Do it", "AUTH-7"],
    ["Task 3 - Do it", "Task 3"],
    ["1.2 Do it", "1.2"],
    ["~~T1: Do it~~ ✅", "T1"],
  ])("%s has the id %s", (text, id) => {
    expect(read(`- [ ] ${text}`)).toMatchObject([{ id, title: "Do it" }]);
  });

  test.each(["P1: Fix it", "UTF-8 support", "3 retries", "**Auth** comes first", "Fix: the sum"])(
    "%s has no id",
    (text) => {
      expect(titles(`- [ ] ${text}`, `- [ ] ${text}`)).toEqual([text, text]);
    },
  );

  test("numbers may start again", () => {
    expect(titles("## A", "- [ ] 1. a", "## B", "- [ ] 1. b")).toEqual(["a", "b"]);
  });

  test("an id made from a title outlives adding, moving and ticking", () => {
    const [c, cpp] = read("- [ ] Port to C", "- [ ] Port to C++").map((task) => task.id);
    expect(read("- [ ] New", "- [x] Port to C++", "## Done", "- [x] Port to C").slice(1)).toMatchObject([
      { id: cpp },
      { id: c },
    ]);
  });
});

describe("a task's lines", () => {
  test.each([
    ["- Check: `npm test`", ["npm test"]],
    ["- **verify:** `a`, `b` and `c`.", ["a", "b", "c"]],
    ["Verify: `make` passes", ["make"]],
    ["- [ ] Check: `` test `id -u` = 0 ``", ["test `id -u` = 0"]],
    ["- Verify: `parse()` returns 3", []],
    ["- Verify: `a` calls `b`", []],
    ["- Check: the page loads", []],
    ["- [ ] `npm test` passes", []],
    ["```\n  Check: `rm x`\n  ```", []],
  ])("%s gives the checks %j", (line, commands) => {
    expect(read("- [ ] a", `  ${line}`)[0].checks.map((check) => check.run)).toEqual(commands);
  });

  test.each([
    ["- Depends on: T1, T2", ["T1", "T2"]],
    ["- **Depends on**: t1 (the schema) and Task 2.", ["T1", "T2"]],
    ["- Blocked by: Read and write", ["T1"]],
    ["- Dependencies: T2", ["T2"]],
    ["- Dependencies: express, zod", []],
    ["- Depends on: none", []],
  ])("%s gives the dependencies %j", (line, ids) => {
    expect(read("- [ ] T1: Read and write", "- [ ] T2: b", "- [ ] T3: c", `  ${line}`)[2].dependsOn).toEqual(ids);
  });

  test("need no indentation right below the box", () => {
    expect(read("- [ ] a", "- Check: `make`", "- Priority: 2", "", "- Check: `other`")).toMatchObject([
      { checks: [{ run: "make" }], priority: 2 },
    ]);
  });
});

describe("headings", () => {
  test("are tasks whose boxes are their criteria", () => {
    expect(read(STORIES)).toMatchObject([
      { id: "US-001", title: "Add a priority field", description: "As a developer, I store the priority.", done: true },
      {
        id: "US-002",
        criteria: ["Badge is red", "Typecheck passes"],
        checks: [{ run: "npm run typecheck" }],
        done: false,
      },
    ]);
  });

  test.each([
    ["### Task 3: Do it", "Task 3"],
    ["### 3. Do it", "3"],
    ["## 任务 1：Do it", "任务 1"],
    ["### [ ] US-1: Do it", "US-1"],
  ])("%s", (heading, id) => {
    expect(read(heading, "- [ ] a", "- [x] b")).toMatchObject([
      { id, title: "Do it", criteria: ["a", "b"], done: false },
    ]);
  });

  test("that only group tasks are not tasks", () => {
    expect(titles("### 1. Setup", "- [ ] 1.1 a", "- [ ] 1.2 b", "## E-1: Epic", "### US-1: c", "- [ ] works")).toEqual([
      "a",
      "b",
      "c",
    ]);
  });

  test("are marked through their boxes", () => {
    expect(mark(STORIES, { "US-002": true })).toBe(STORIES.replace("[ ]", "[x]"));
    expect(read(mark(STORIES, { "US-001": false }))[0].done).toBe(false);
  });

  test("one with no box among others is a task, and gets a box", () => {
    const text = lines("### US-1: a", "- [X] works", "### US-2: b", "- plain", "### FR-1: not a story");
    expect(titles(text)).toEqual(["a", "b"]);
    expect(mark(text, { "US-2": true })).toBe(text.replace("### US-2", "### [X] US-2"));
  });
});

test.each([
  ["### Task 1: a **[COMPLETE]**", /no task list was recognised.*"goal follow plan.md".*"goal plan"/],
  ["### 1. a\nStatus: verified", /no task list was recognised/],
  ["## 任务 1：写代码", /no task list was recognised/],
  ["| Task | Done |\n|---|---|\n| a | [ ] |", /no task list was recognised/],
  ["- [x] a\n\u200b- [ ] b", /plan.md:2: .*invisible character/],
  ["- [x] a\n```\n- [ ] b", /plan.md:2: this code fence never ends/],
  ["- [ ] T1: a\n- [ ] **T1** b", /plan.md:2: duplicate id "T1"/],
  ["- [ ] T1: a\n  - Depends on: T9", /plan.md:1: "T1" depends on "T9"/],
  ["- [ ] T1: a (depends on T2)\n- [ ] T2: b\n  - Depends on: T1", /cycle/],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

describe("adding a task", () => {
  test("goes after the last task, above the questions", () => {
    const rest = lines("", "## Open questions", "- [ ] Why?");
    expect(append(SAMPLES["plan.md"] + rest, "Print\nit", ["make"])).toBe(
      SAMPLES["plan.md"] + lines("- [ ] **T4** Print it", "  - Check: `make`") + rest,
    );
  });

  test("follows the bullet and the numbering", () => {
    expect(append("9. [x] a", "b", ["make"])).toBe("9. [x] a\n10. [ ] b\n    - Check: `make`");
    expect(append("* [x] T1: a\n", "T7: b")).toBe("* [x] T1: a\n* [ ] T7: b\n");
  });

  test("is a heading among headings", () => {
    expect(append(STORIES, "Sort")).toBe(STORIES.replace("\n## Non", "\n### US-003: Sort\n- [ ] Sort\n\n## Non"));
  });

  test("refuses what it cannot write", () => {
    expect(() => append("- [ ] a", " ")).toThrow(/no title/);
    expect(() => append("- [ ] a", "b", ["x\ny"])).toThrow(/one line/);
    expect(() => append("- [ ] T1: a", "T1: b")).toThrow(/duplicate id/);
  });
});
