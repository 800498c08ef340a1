import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shellQuote } from "../../src/process/program.ts";
import { parsed } from "../../src/tui/arguments.ts";

test.each([
  ["Don't break $HOME or `ls` - ever", "Don't break $HOME or `ls` - ever"],
  ["Two\nlines -- and a dash --step", "Two\nlines -- and a dash"],
  ['"Add a --verbose flag" --step', "Add a --verbose flag"],
  ['"Quoted" words come first', '"Quoted" words come first'],
  ["--step", undefined],
])("the objective of %j", (line, objective) => {
  expect(parsed("run", line).args[0]).toBe(objective);
});

test("flags are split as a shell splits them, and what follows -- is the agent's", () => {
  const options = parsed("run", String.raw`Go --check "grep '\d' \"a b\"" --check=x\ y -- -c 'a b'`).opts();
  expect(options).toMatchObject({ check: [String.raw`grep '\d' "a b"`, "x y"], agentArgs: ["-c", "a b"] });
});

test("any value survives its quotes", async () => {
  await fc.assert(
    fc.property(fc.string(), (value) => {
      expect(parsed("run", `Go --check=${shellQuote(value)}`).opts().check).toEqual([value]);
    }),
    { seed: 1 },
  );
});

test.each([
  ["Add a --colour flag", /Unknown option '--colour'.*put the text in quotes/],
  ["Add a --step option", /"option" belongs to no flag/],
  ["Go --check npm test", /"test" belongs to no flag/],
  ['Go --check "npm test', /quote is not closed/],
  ["Make it print --json", /--json has no use/],
  ["Document --help", /Unknown option '--help'/],
])("%j is refused", (line, error) => {
  expect(() => parsed("run", line)).toThrow(error);
});
