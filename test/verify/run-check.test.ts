import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, scratchDir } from "../support/scratch.ts";
import { run } from "./support.ts";

test("an unknown runner is judged by its exit code", async () => {
  expect(await run("echo fine", scratchDir())).toMatchObject({
    passed: true,
    exitCode: 0,
    tests: null,
    excerpt: "fine",
  });
  expect(await run("exit 3", scratchDir())).toMatchObject({
    passed: false,
    excerpt: "Exited with code 3 and no output.",
  });
});

test("a check that cannot run has failed", async () => {
  const missing = await run("no-such-program", scratchDir());
  expect(missing).toMatchObject({ passed: false, exitCode: 127, excerpt: expect.stringContaining("no-such-program") });
  expect((await run("true", join(scratchDir(), "gone"))).passed).toBe(false);
});

test("a check that times out has failed, even if it then exits 0", async () => {
  const result = await run("trap 'exit 0' TERM; sleep 60 & wait", scratchDir(), undefined, { timeoutMs: 300 });
  expect(result).toMatchObject({
    passed: false,
    timedOut: true,
    exitCode: null,
    excerpt: expect.stringContaining("Timed out"),
  });
});

test("a check that reads its input does not wait for any", async () => {
  expect((await run("cat", scratchDir())).passed).toBe(true);
});

test("the excerpt finds the error in a long log, and holds no control characters", async () => {
  const log = "seq 5000; printf '\\033[31mTypeError: x is not a function\\033[0m\\007\\n'; seq 5000; exit 1";
  const { excerpt } = await run(log, scratchDir());
  expect(excerpt.split("\n")).toContain("TypeError: x is not a function");
  expect(excerpt.length).toBeLessThan(2000);
});

test("the counts of several runs add up", async () => {
  const tap = "printf 'TAP version 14\\n1..3\\nok 1\\nnot ok 2 - b\\nnot ok 3 # TODO\\n'";
  expect((await run(`${tap}; ${tap}`, scratchDir())).tests).toEqual({
    passed: 2,
    failed: 2,
    skipped: 2,
    failing: ["b"],
  });
});

test.each([
  ["in lines", "yes 'some line of a log'"],
  ["without a line break", "yes | tr -c x x"],
  ["of errors", "yes 'ERROR: the same thing failed again, and this line says so at some length, as logs do'"],
])("200 MB of output %s leaves memory flat and the result readable", (_, flood) => {
  const command = `${flood} | head -c 200000000; printf '\\nTAP version 14\\nnot ok 1 - last\\n1..1\\n'; exit 1`;
  const options = { cwd: scratchDir(), env: cleanEnv(), encoding: "utf8" };
  const result = JSON.parse(execFileSync(process.execPath, [join(import.meta.dirname, "flood.ts"), command], options));
  expect(result.tests).toMatchObject({ failed: 1, failing: ["last"] });
  expect(result.excerpt.length).toBeLessThan(2000);
  expect(result.grownMb).toBeLessThan(80);
});
