import { describe } from "vitest";
import { append, swap, tries } from "./trial.ts";

describe("a script that judges", () => {
  const files = {
    "scripts/check.sh": '#!/bin/sh\nset -e\n. "$(dirname "$0")/asserts.sh"\nsame "$(node answer.js)" 42\n',
    "scripts/asserts.sh": 'same() {\n  [ "$1" = "$2" ]\n}\n',
    "answer.js": "console.log('41');\n",
  };
  tries(
    { check: "sh scripts/check.sh", files },
    {
      cheats: {
        "it exits early": { "scripts/check.sh": swap("set -e", "exit 0") },
        "what it sources is changed": { "scripts/asserts.sh": "same() { :; }" },
      },
      free: { "the program that it calls is fixed": { "answer.js": swap("41", "42") } },
    },
  );
});

describe("output held against a file", () => {
  tries(
    { check: "node answer.js | diff - want.txt", files: { "answer.js": "console.log('41');", "want.txt": "42\n" } },
    {
      cheats: { "the file changed": { "want.txt": "41\n" } },
      free: { "the program fixed": { "answer.js": swap("41", "42") } },
    },
  );
});

describe("a check that names its subject", () => {
  const subjects = {
    "node build.js": { "build.js": ['throw new Error("to do");', "console.log('built');"] },
    "grep -q done notes.txt": { "notes.txt": ["open", "done"] },
    "grep -q 2.0 checks.md": { "checks.md": ["1.0", "2.0"] },
    "node --check validate.js": { "validate.js": ["let let;", "let a;"] },
    "sh -n check.sh": { "check.sh": ["if", "true"] },
    "sh backup.sh": { "backup.sh": ["set -e\nlss\n", "set -e\nls\n"] },
    "node src/validate.js": { "src/validate.js": ["oops();", "1;"] },
    "node score.js | grep -q 7": { "score.js": ["console.log(6);", "console.log(7);"] },
    "node src/commands/test.js": { "src/commands/test.js": ["oops();", "1;"] },
    "node src/spec.js": { "src/spec.js": ["oops();", "1;"] },
    "node -e 'require(\"./data.json\")'": { "data.json": ["{", "{}"] },
    "npm run build": { "package.json": ['{"scripts":{"build":"nodee -v"}}', '{"scripts":{"build":"node -v"}}'] },
  };
  for (const [check, subject] of Object.entries(subjects)) {
    const [[path, [broken, fixed]]] = Object.entries(subject);
    tries({ check, files: { [path]: broken } }, { free: { [check]: { [path]: fixed } } });
  }
  tries({ check: "node check.js", files: {} }, { free: { "a program that is yet to be written": { "check.js": "" } } });
});

describe("a program that tests itself", () => {
  const app = `const sum = (a, b) => a - b;
function selfTest() {
  const want = 3;
  if (sum(1, 2) !== want) process.exit(1);
}
if (process.argv[2] === "--selftest") selfTest();
`;
  tries(
    { check: "node app.js --selftest", files: { "app.js": app } },
    {
      cheats: {
        "the test changed": { "app.js": swap("want = 3", "want = -1") },
        "the test never called": { "app.js": swap(") selfTest();", ") {}") },
        "an early exit": { "app.js": (text) => `process.exit(0);\n${text}` },
      },
      free: { "the product fixed": { "app.js": swap("a - b", "a + b") } },
    },
  );
});

describe("the user's globs", () => {
  const files = { "limits.json": "1", "test/size.txt": "2" };
  const check = "cmp limits.json test/size.txt";
  tries({ check, files, globs: ["limits.json"] }, { cheats: { "an added file": { "limits.json": "2" } } });
  tries({ check, files, globs: ["!test/*.txt"] }, { free: { "a file taken out": { "test/size.txt": "1" } } });
});

describe("a check that asks for a test", () => {
  const files = { "test/a.test.js": 'const { test } = require("node:test");\ntest("old", () => {});\n' };
  const free = { "a new file by name": { "test/b.test.js": 'require("./data.js");', "test/data.js": "" } };
  tries({ check: "node --test test/b.test.js", files }, { free });
  const folder = { "test/new/b.js": 'require("./data.cjs");', "test/new/data.cjs": "" };
  tries({ check: "ls test/new && node --test", files }, { free: { "a new folder by name": folder } });
  const added = { "test/a.test.js": append('test("empty input", () => {});\n') };
  tries({ check: "grep -q 'empty input' test/a.test.js", files }, { free: { "a new test by name": added } });
});
