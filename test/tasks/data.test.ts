import { describe, expect, test } from "vitest";
import { InputError } from "../../src/goal/errors.ts";
import { readTaskList } from "../../src/tasks/list.ts";
import { append, lines, mark, read, SAMPLES } from "./samples.ts";

const json = (value) => read(JSON.stringify(value), "prd.json");
const one = (keys) => json([{ title: "A", ...keys }])[0];

describe("reading JSON and YAML", () => {
  test.each(["userStories", "stories", "tasks", "User_Stories"])("finds the list under %s", (key) => {
    expect(json({ project: "x", [key]: [{ id: 1, title: "A" }] })).toMatchObject([
      { id: "1", title: "A", done: false },
    ]);
  });

  test("reads the branch", () => {
    expect(readTaskList(Buffer.from(SAMPLES["prd.json"]), "prd.json").branchName).toBe("ralph/ledger");
    expect(readTaskList(Buffer.from(SAMPLES["tasks.yaml"]), "TASKS.YML").branchName).toBeNull();
  });

  test("takes the title from a description that stands alone", () => {
    expect(
      json([{ description: "Log in", steps: ["Open", "Type"] }, { description: "Log out\nfor good" }]),
    ).toMatchObject([
      { title: "Log in", description: "", criteria: ["Open", "Type"] },
      { title: "Log out", description: "Log out\nfor good" },
    ]);
  });

  test.each([
    [{ passes: true }, true],
    [{ complete: "true" }, true],
    [{ Completed: "False" }, false],
    [{ tested: 1 }, true],
    [{ completed: null }, false],
    [{ status: "Completed" }, true],
    [{ status: "in_progress" }, false],
    [{ status: "not done" }, false],
    [{ passes: true, status: "completed" }, true],
    [{ complete: true, tested: false }, false],
  ])("%j is done: %s", (keys, done) => {
    expect(one(keys).done).toBe(done);
  });

  test("reads the order", () => {
    expect(one({ priority: "2", parallel_group: 0 })).toMatchObject({ priority: 2, group: 0 });
    expect(["P0", "High", "medium", "low"].map((priority) => one({ priority }).priority)).toEqual([0, 1, 2, 3]);
    const tasks = json([
      { id: 1, title: "A" },
      { id: 2, title: "B" },
      { title: "C", depends_on: "1, b" },
    ]);
    expect(tasks[2].dependsOn).toEqual(["1", "2"]);
  });

  test("names each check after its task", () => {
    const tasks = json([
      { id: "A", title: "a", verify: "npm test", acceptanceCriteria: ["`npm run lint` passes"] },
      {
        id: "B",
        title: "b",
        checks: ["npm test", "npm test", { name: "slow", run: "make", timeout: "2h" }],
        check: "",
      },
    ]);
    expect(tasks.flatMap((task) => task.checks)).toMatchObject([
      { name: "A: npm test", run: "npm test" },
      { name: "B: npm test", run: "npm test" },
      { name: "B: slow", run: "make", timeoutMs: 7_200_000 },
    ]);
  });

  test("keeps ids as they are written", () => {
    const text = lines("- {id: 1.1, title: a}", "- {id: 1.10, title: b}", "- {id: 007, title: c}");
    expect(read(text, "t.yaml").map((task) => task.id)).toEqual(["1.1", "1.10", "007"]);
  });

  test("reads criteria that are maps, without their marks", () => {
    const text = lines("- title: a", "  steps:", "    - Returns: 200", "    - {text: Logs it, done: true}");
    expect(read(text, "t.yaml")[0].criteria).toEqual(["Returns: 200", "text: Logs it"]);
  });

  test("follows anchors and merge keys", () => {
    const text = lines(
      "base: &base {check: make, done: false}",
      "tasks:",
      "  - <<: *base",
      "    id: a",
      "    title: A",
    );
    expect(read(text, "t.yaml")).toMatchObject([{ checks: [{ run: "make" }], done: false }]);
    expect(mark(text, "t.yaml", { a: true })).toBe(`${text}    done: true\n`);
  });

  test.each([
    ["prd.json", '[\n{"title": "a"}\n{"title": "b"}]', /prd.json:3: this is not valid JSON \(comma expected\)/],
    ["prd.json", "", /prd.json has no tasks/],
    ["prd.json", "[]", /no tasks: its list is empty/],
    ["prd.json", '{"name": "App", "features": [{"name": "Login"}]}', /no tasks: it has no list/],
    ["prd.json", '{"tasks": "soon"}', /prd.json:1: tasks: expected a list/],
    ["prd.json", '{"stories": [{"title": "a"}],\n"tasks": [{"title": "b"}]}', /:2: .*two task lists/],
    ["prd.json", '[\n"a"]', /:2: expected a task/],
    ["prd.json", '[{"id": 1}]', /no text/],
    ["prd.json", '[{"title": "a",\n"passes": "maybe"}]', /:2: passes: expected true or false/],
    ["prd.json", '[{"title": "a", "passes": false,\n"passes": true}]', /:2: the key "passes" is given twice/],
    ["prd.json", '[{"title": "a", "priority": "1,5"}]', /priority: expected a number/],
    ["prd.json", "[".repeat(100_000), /nested more than 100/],
    ["t.yaml", "- {id: a, title: x}\n- {id: A, title: y}", /t.yaml:2: duplicate id "A", first used on line 1/],
    ["t.yaml", "- {id: a, title: x}\n- {id: b, title: y, dependsOn: [c]}", /:2: "b" depends on "c", an unknown task/],
    ["t.yaml", "- {id: a, title: x, dependsOn: b}\n- {id: b, title: y, dependsOn: a}", /:1: .*"a", "b" form a cycle/],
    ["t.yaml", "- {id: a, title: x, dependsOn: a}", /cycle/],
    ["t.yaml", "- title: a\n  check: ! grep -q x y", /:2: YAML reads a leading "!" as a tag/],
    ["t.yaml", "- title: a\n   id: [", /t.yaml:2: this is not valid YAML/],
    ["t.yaml", "- title: a\n---\n- title: b", /second YAML document/],
  ])("refuses bad input in %s (%#)", (name, text, message) => {
    expect(() => read(text, name)).toThrow(InputError);
    expect(() => read(text, name)).toThrow(message);
  });

  test("refuses aliases that multiply", () => {
    const rows = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
    expect(() => read(lines("a0: &a0 [x]", ...rows, "tasks: [{title: a, steps: *a30}]"), "t.yaml")).toThrow(/aliases/);
  });

  test("reads a chain of 5,000 dependencies", () => {
    const tasks = json(
      Array.from({ length: 5000 }, (_, n) => ({ id: n, title: "a", dependsOn: n < 4999 ? [n + 1] : [] })),
    );
    expect(tasks[4998].dependsOn).toEqual(["4999"]);
  });
});

describe("marking", () => {
  test.each([
    ["t.json", '"passes": false', '"passes": true'],
    ["t.json", '"passes": "False"', '"passes": "True"'],
    ["t.json", '"tested": 0', '"tested": 1'],
    ["t.json", '"status": "PENDING"', '"status": "COMPLETED"'],
    ["t.json", '"status": "todo", /* why */ "complete": false,', '"status": "done", /* why */ "complete": true,'],
    ["t.yaml", "done: no", "done: yes"],
    ["t.yaml", "status: 'pending'", "status: 'completed'"],
  ])("%s: %s and back", (name, open, done) => {
    const file = (keys) => `[{"id": "a", "title": "A", ${keys}}]`;
    expect(mark(file(open), name, { a: true })).toBe(file(done));
    expect(mark(file(done), name, { a: false })).toBe(file(open));
  });

  test("uses the word that the file has for done", () => {
    const text = lines("- {id: a, title: A, status: verified}", "- {id: b, title: B, status: pending}");
    expect(mark(text, "t.yaml", { b: true })).toBe(text.replace("pending", "verified"));
  });

  test.each([
    ["t.json", '[\n\t{\n\t\t"id": "a",\n\t\t"title": "A"\n\t}\n]', '"A"', '"A",\n\t\t"passes": true'],
    ["t.json", '[{"id":"a","title":"A","done":null}]', "null", "true"],
    ["t.yaml", "- id: a\n  title: A # why\n- {title: B, tested: no}\n", "why", "why\n  tested: yes"],
    ["t.yaml", "- id: a\n  title: >\n    Long\n\n# end\n", "Long", "Long\n  completed: true"],
    ["t.yaml", "- id: a\n  title: A\n  steps: [\n    x, # ]\n  ]\n", "\n  ]", "\n  ]\n  completed: true"],
    ["t.yaml", "- id: a\n  done:\n  title: A\n", "done:", "done: true"],
    ["t.yaml", "- id: a\n  title: A\n  notes: |\n", "|", "|\n  completed: true"],
  ])("adds a mark that is missing (%#)", (name, text, from, to) => {
    expect(mark(text, name, { a: true })).toBe(text.replace(from, to));
  });

  test("refuses a mark that would close another task too", () => {
    const text = lines("- {id: a, title: A, done: &no false}", "- {id: b, title: B, done: *no}");
    expect(() => mark(text, "t.yaml", { a: true })).toThrow(/cannot be marked alone/);
  });
});

describe("adding a task", () => {
  test("to JSON", () => {
    const added = [
      "    },",
      "    {",
      '      "id": "T4",',
      '      "title": "Say \\"hi\\"",',
      '      "check": ["make"],',
      '      "passes": false',
      "    }",
      "  ]",
    ];
    expect(append(SAMPLES["prd.json"], "prd.json", 'Say "hi"', ["make"])).toBe(
      SAMPLES["prd.json"].replace("    }\n  ]", added.join("\n")),
    );
  });

  test("to a bare list on one line", () => {
    expect(append('[{"id": 9, "description": "A", "status": "done"},]', "t.json", "B")).toBe(
      '[{"id": 9, "description": "A", "status": "done"}, {"id": 10, "description": "B", "status": "todo"},]',
    );
  });

  test("to YAML", () => {
    expect(append(`${SAMPLES["tasks.yaml"]}owner: me\n`, "tasks.yaml", "Note: this", ["! grep x y"])).toBe(
      SAMPLES["tasks.yaml"] +
        lines(
          "  - id: T4",
          '    title: "Note: this"',
          '    check: ["! grep x y"]',
          "    completed: false",
          "owner: me",
        ),
    );
  });
});
