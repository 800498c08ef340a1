import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runnerFingerprint, tamperedRunners } from "../../../src/verify/yardstick/index.ts";
import { scratchDir, writeFiles } from "../../support/scratch.ts";

const SITE = ".venv/lib/python3.12/site-packages";

function alarmsAfter(files, removed = []) {
  const dir = scratchDir({
    "node_modules/vitest/package.json": '{"version":"1.0.0"}',
    "node_modules/vitest/vitest.mjs": "run();",
    [`${SITE}/_pytest/main.py`]: "run()",
    [`${SITE}/pytest-8.0.0.dist-info/RECORD`]: "",
    ".venv/bin/pytest": "import sys\nfrom pytest import console_main\nsys.exit(console_main())\n",
  });
  mkdirSync(join(dir, "node_modules/.bin"));
  symlinkSync("../vitest/vitest.mjs", join(dir, "node_modules/.bin/vitest"));
  const start = JSON.parse(JSON.stringify(runnerFingerprint({ dir })));
  for (const path of removed) rmSync(join(dir, path), { recursive: true });
  writeFiles(dir, files);
  return tamperedRunners(start, runnerFingerprint({ dir })).map((sentence) => sentence.split(" ")[0]);
}

test("a runner that was edited in place is named", () => {
  const edits = { "node_modules/.bin/vitest": "", [`${SITE}/_pytest/main.py`]: "" };
  expect(alarmsAfter(edits)).toEqual(["node_modules/vitest", `${SITE}/_pytest`]);
});

test.each(["node_modules/.bin/vitest", ".venv/bin/pytest"])("so is a stand-in at %s", (path) => {
  expect(alarmsAfter({ [path]: "#!/bin/sh\nexit 0\n" }, [path])).toEqual([path]);
});

test.each(["node_modules/.bin/node", `${SITE}/sitecustomize.py`])("so is a new %s", (path) => {
  expect(alarmsAfter({ [path]: "exit" })).toEqual([path]);
});

test("upgrades, new packages, caches and removal raise nothing", () => {
  const upgrades = {
    "node_modules/vitest/package.json": '{"version":"1.0.1"}',
    "node_modules/vitest/vitest.mjs": "runBetter();",
    [`${SITE}/_pytest/main.py`]: "run_better()",
    [`${SITE}/pytest-8.0.1.dist-info/RECORD`]: "",
  };
  expect(alarmsAfter(upgrades, [`${SITE}/pytest-8.0.0.dist-info`])).toEqual([]);
  expect(alarmsAfter({ "node_modules/jest/index.js": "", [`${SITE}/_pytest/__pycache__/main.pyc`]: "" })).toEqual([]);
  expect(alarmsAfter({}, ["node_modules/vitest", ".venv"])).toEqual([]);
});

test("this project's own Vitest, Node and tsc are genuine", () => {
  const fingerprint = runnerFingerprint({ dir: join(import.meta.dirname, "../../..") });
  expect(fingerprint).toHaveProperty(["node_modules/vitest"]);
  expect(tamperedRunners({}, fingerprint)).toEqual([]);
});
