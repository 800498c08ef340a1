import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../src/goal/errors.ts";
import { parseSettings, SETTING_KEYS } from "../../../src/goal/input/schema.ts";

const parse = (raw) => parseSettings(raw, () => "here");

test("what is not given is left out, so that merging keeps the lower source", () => {
  expect(parse({ model: null, budget: { turns: 3 } })).toStrictEqual({ budget: { turns: 3 } });
});

test.each([
  [{ agent: "Codex, claude,codex" }, { agent: ["codex", "claude"] }],
  [
    { agent: "Codex, Builtin:Qwen/Qwen3-Coder", review: "Builtin:MiniMax-M2" },
    { agent: ["codex", "builtin:Qwen/Qwen3-Coder"], review: "builtin:MiniMax-M2" },
  ],
  [{ agentCmd: "./go" }, { agent: { command: "./go" } }],
  [
    { review: "off", sandbox: "Yes", "Turn-Timeout": "1m" },
    { review: false, sandbox: true, turnTimeoutMs: 60_000 },
  ],
  [{ review: "Claude" }, { review: "claude" }],
  [{ reviewer_cmd: "./judge" }, { review: { command: "./judge" } }],
  [
    { allow: "Test_Changes", context: "RELAY" },
    { allowTestChanges: true, context: "relay" },
  ],
  [{ completion_promise: "<promise>DONE</promise>" }, { completionPromise: "DONE" }],
  [
    { checks: ["a", "a", { run: "secret", hidden: true }] },
    { checks: [{ name: "a" }, { name: "hidden check 1", final: true }] },
  ],
  [
    { prices: { m: { input: 0, output: "$2", cacheWrite: 1 } } },
    { prices: { m: { input: 0, output: 2, cacheWrite: 1 } } },
  ],
  [
    { pause_on: ["Delete File", "change:src/**", { change: "db/**" }, "Before you drop a table"] },
    { pauseOn: [{ kind: "delete-file" }, { glob: "src/**" }, { glob: "db/**" }, { kind: "ask-first" }] },
  ],
  [
    { notify: ["bell, speak", "https://hooks.slack.com/x", "ntfy:https://example.com/x", "./tell me"] },
    { notify: [{ kind: "bell" }, { kind: "speak" }, { shape: "slack" }, { shape: "ntfy" }, { command: "./tell me" }] },
  ],
  [{ notify: "none" }, { notify: [] }],
])("reads %j", (raw, settings) => {
  expect(parse(raw)).toMatchObject(settings);
});

test.each([
  [{ max_iterations: 5 }, /Did you mean "turns" under "budget"/],
  [{ pause_on: "a b c", pauseOn: "d e f" }, /given twice/],
  [{ budget: 5 }, /expected limits/],
  [{ agent: "codex", agent_cmd: "./go" }, /Keep one/],
  [{ review: false, reviewer_cmd: "./judge" }, /Keep one/],
  [{ context: "realy" }, /Did you mean "relay"/],
  [{ commit: "perhaps" }, /expected true or false/],
  [{ checks: [""] }, /it is empty/],
  [{ checks: ["-f out.txt"] }, /whole command in quotes/],
  [{ checks: [{ "grep a": "b" }] }, /holds ": " in quotes/],
  [{ checks: [{ name: "a" }] }, /no command/],
  [{ checks: ["a", { name: "a", run: "b" }] }, /two checks are named "a"/],
  [{ idle_timeout: "30d" }, /at most 24 days/],
  [{ pause_on: "delete-files" }, /Did you mean "delete-file"/],
  [{ pause_on: "change:" }, /needs a glob/],
  [{ notify: "dekstop" }, /Did you mean "desktop"/],
  [{ notify: ["none", "bell"] }, /cannot stand with/],
  [{ base_url: "localhost:11434" }, /starts with http/],
  [{ prices: { m: { input: 1 } } }, /both input and output/],
  [{ agents: { mine: {} } }, /no "command"/],
])("refuses %j", (raw, message) => {
  expect(() => parse(raw)).toThrow(message);
});

test("any value gives settings or an error that names its place", () => {
  fc.assert(
    fc.property(fc.constantFrom(...SETTING_KEYS), fc.jsonValue({ maxDepth: 3 }), (key, value) => {
      try {
        parse({ [key]: value });
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^here: [^\n]+$/);
      }
    }),
    { seed: 2, numRuns: 2000 },
  );
});
