import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isNotes, logError, readMemory } from "../../src/tasks/memory.ts";
import { scratchDir } from "../support/scratch.ts";
import { lines, SAVED } from "./samples.ts";

const NOTHING = { patterns: "", progress: "", errors: "" };
const NOTES = lines("## Codebase Patterns", "- Money is in cents", "", "## Turn 1", "Did the parser.");

test.each(Object.entries(SAVED))("reads notes and extends a log saved with %s", (_, save) => {
  const dir = scratchDir({ "progress.txt": save(NOTES), "errors.log": save("先前") });
  logError(dir, "\x1b[31mred\x1b[0m");
  expect(readMemory(dir)).toEqual({
    patterns: "- Money is in cents",
    progress: "## Turn 1\nDid the parser.",
    errors: "先前\nred",
  });
});

test("an empty folder has no memory", () => {
  expect(readMemory(scratchDir())).toEqual(NOTHING);
});

test("the excerpts are bounded, whatever the size", () => {
  const dir = scratchDir({
    "progress.txt": `## Codebase Patterns\n${"- 模式\n".repeat(5000)}`,
    "errors.log": "错".repeat(9999),
  });
  truncateSync(join(dir, "progress.txt"), 2 ** 26);
  appendFileSync(join(dir, "progress.txt"), `${"an older note\n".repeat(999)}the last note\n`);
  const { patterns, progress, errors } = readMemory(dir);
  expect(patterns).toMatch(/^(- 模式\n){300,340}…$/);
  expect(progress).toMatch(/^(an older note\n){90,110}the last note$/);
  expect(errors).toBe("错".repeat(500));
});

test("the log keeps its newest entries within its cap", () => {
  const dir = scratchDir();
  for (let n = 0; n < 200; n++) logError(dir, `${"long\n".repeat(2000)}entry ${n}`);
  expect(statSync(join(dir, "errors.log")).size).toBeLessThan(280_000);
  expect(readMemory(dir).errors).toMatch(/entry 199$/);
});

test.each([
  ["a symbolic link", symlinkSync],
  ["a hard link", linkSync],
  ["a link to nothing", (target, path) => symlinkSync(`${target}.new`, path)],
  ["a FIFO", (_, path) => execFileSync("mkfifo", [path])],
  ["a folder", (_, path) => mkdirSync(path)],
])("%s is neither read nor written", (_, make) => {
  const dir = scratchDir();
  const outside = join(scratchDir({ other: NOTES }), "other");
  for (const name of ["progress.txt", "errors.log"]) make(outside, join(dir, name));
  logError(dir, "failed");
  expect(readMemory(dir)).toEqual(NOTHING);
  expect(readFileSync(outside, "utf8")).toBe(NOTES);
  expect(existsSync(`${outside}.new`)).toBe(false);
});

test("tells notes from work", () => {
  const notes = [
    "progress.txt",
    "scripts/ralph/progress.md",
    "errors.log",
    "NOTES.md",
    ".agent/scratchpad.md",
    "claude-progress.txt",
  ];
  const work = ["src/progress.ts", "docs/release-notes.md", "notes/index.js", "README.md", "docs/errors.md"];
  expect([...notes, ...work].filter(isNotes)).toEqual(notes);
});
