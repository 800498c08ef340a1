import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../src/goal/errors.ts";
import { parseGoalText, readGoalFile } from "../../../src/goal/input/goal-file.ts";
import { scratchDir } from "../../support/scratch.ts";
import { lines, SAVED } from "../../tasks/samples.ts";

const OBJECTIVE = "Move every axios call to fetch.\n\n## Acceptance\n- Exported type signatures are unchanged.";
const GOAL = lines(
  "---",
  "agent: [codex, claude]            # later ones take over",
  "checks:",
  "  - npm test",
  '  - { name: no axios left, run: "! git grep -q axios -- src", final: true }',
  "  - name: holdout",
  "    run: node ../holdout/fetch.test.js",
  "    hidden: true",
  'protect: ["test/**"]',
  "budget: { turns: 20, tokens: 200k, time: 2h, cost: 5 }",
  "pause_on: [delete-file, add-dependency]",
  "---",
  OBJECTIVE,
);
const parse = (text) => parseGoalText(text, "GOAL.md");
const readSaved = (bytes) => readGoalFile(join(scratchDir({ "GOAL.md": bytes }), "GOAL.md"));

test.each(Object.entries(SAVED))("reads a goal file saved with %s", async (_, save) => {
  expect(await readSaved(save(GOAL))).toMatchObject({
    objective: OBJECTIVE,
    settings: {
      agent: ["codex", "claude"],
      checks: [
        { name: "npm test", final: false },
        { name: "no axios left", run: "! git grep -q axios -- src", final: true, hidden: false },
        { name: "holdout", final: true, hidden: true },
      ],
      protect: ["test/**"],
      budget: { turns: 20, tokens: 200_000, timeMs: 7_200_000, cost: 5 },
      pauseOn: [{ kind: "delete-file" }, { kind: "add-dependency" }],
    },
  });
});

test.each([
  "Fix it.\n\n---\nchecks: no\n---",
  "---\nFix the ledger.\n---\nThen stop.",
  "---\n# Fix the ledger\n\n- Keep the API\n\n---\nThen stop.",
  "---\n# Fix the ledger\n---\nThen stop.",
  "---\nNote: fix the ledger.",
  "---\nTask: fix the ledger.",
  "把所有调用改成 fetch。".repeat(10_000),
])("takes a plain prompt whole (%#)", async (text) => {
  expect(await parse(text)).toEqual({ objective: text, settings: {} });
});

test.each([
  ["---\n---\nGo", {}],
  ["---\nbudget:\n\u00A0\u00A0turns:\u00A03\n---\nGo", { budget: { turns: 3 } }],
  ["---\nchecks: [\n  a,\n]\nsetup: |\n  f() {\n  }\n---\nGo", { checks: [{ run: "a" }], setup: "f() {\n}" }],
  ["---\n# model: x\n---\nGo", {}],
  ["\n\n--- \nModel: 4.10\nCOMMIT: 'False'\n...\nGo", { model: "4.10", commit: false }],
  ["---\nchecks: [true]\n---\nGo", { checks: [{ run: "true" }] }],
  ["---\nsetup: |\n\tcat <<-E\n\t\tx\n---\nGo", { setup: expect.stringMatching(/^cat <<-E\n\s+x$/) }],
])("reads %j", async (text, settings) => {
  expect(await parse(text)).toMatchObject({ objective: "Go", settings });
});

test.each([
  [" \n", /GOAL.md has no objective/],
  ["---\nmodel: x\n---\n", /no objective/],
  ["\n---\nmodel: x\nchekcs: [a]\n---\nGo", /GOAL.md:4: unknown key "chekcs". Did you mean "checks"/],
  ["---\nbudget:\n  time: 2h\n  turns: banana\n---\nGo", /GOAL.md:4: turns: expected a whole number/],
  ["---\nchecks:\n\t- a\n\t- run: b\n\t  timeout: 5\n---\nGo", /GOAL.md:5: timeout: expected a time/],
  ["---\nchecks: [a]\nGo", /GOAL.md:1: the front matter never ends/],
  ["---\nchecks: [a\n---\nGo", /GOAL.md:2: this is not valid YAML/],
  ["---\nchecks:\n  - ! git grep -q axios\n---\nGo", /GOAL.md:3: .*"!".*quotes/],
  ["---\nagent: [a]\u00A0# why\n---\nGo", /GOAL.md:2: .*no-break spaces/],
  ["---\nprotect: *.ts\n---\nGo", /GOAL.md:2: .*alias.*quotes/],
  ["---\nchecks: a\nchecks: b\n---\nGo", /GOAL.md:3: the key "checks" is given twice/],
  ["---\nchecks:npm test\n---\nGo", /GOAL.md:2: expected keys with values/],
  ["---\n__proto__: {model: x}\n---\nGo", /unknown key "__proto__"/],
  ["---js\n{ checks: run() }\n---\nGo", /GOAL.md:1: front matter must be YAML/],
  ['+++\nchecks = ["a"]\n+++\nGo', /front matter must be YAML/],
])("refuses %j", async (text, message) => {
  await expect(parse(text)).rejects.toThrow(InputError);
  await expect(parse(text)).rejects.toThrow(message);
});

test("refuses what is not a readable text file", async () => {
  const dir = scratchDir();
  await expect(readGoalFile(join(dir, "GOAL.md"))).rejects.toThrow(/GOAL.md does not exist/);
  await expect(readGoalFile(dir)).rejects.toThrow(/is a folder/);
  await expect(readSaved(Buffer.from("Go\ncafé", "latin1"))).rejects.toThrow(/GOAL.md:2: this is not valid UTF-8/);
  await expect(readSaved(Buffer.from("Go", "utf16le"))).rejects.toThrow(/not a text file/);
  await expect(readSaved(Buffer.alloc(17 * 2 ** 20, "a"))).rejects.toThrow(/limit of 16 MB/);
});

test("a damaged file gives a goal or an error that names it", async () => {
  const piece = fc.constantFrom(
    "",
    "\n",
    "\t",
    " ",
    ":",
    "-",
    "---",
    "[",
    "}",
    '"',
    "*",
    "&",
    "!",
    "?",
    "|",
    "null",
    "#",
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(GOAL.length), fc.nat(20), piece, async (at, cut, put) => {
      const result = await parse(GOAL.slice(0, at) + put + GOAL.slice(at + cut)).catch((error) => error);
      if (result instanceof Error)
        expect(result).toMatchObject({ name: "InputError", message: expect.stringMatching(/^GOAL.md/) });
      else expect(result.objective).not.toBe("");
    }),
    { seed: 2, numRuns: 1000 },
  );
});
