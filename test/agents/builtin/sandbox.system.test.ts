import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../support/scratch.ts";
import { ok, toolBench } from "./bench.ts";

test("the shell and search run in the sandbox", async () => {
  const outside = scratchDir();
  const { call, read } = await toolBench({
    files: { "open.txt": "heron\n", "holdout/test.txt": "heron\n" },
    confine: (dir) => ({ writable: [dir], readOnly: [], hidden: [join(dir, "holdout")] }),
  });
  expect(await call("search", { pattern: "heron" })).toEqual(ok("open.txt:1:heron"));
  expect(await call("search", {})).toEqual(ok("open.txt"));
  expect((await call("shell", { command: "cat holdout/test.txt" })).failed).toBe(true);
  expect((await call("shell", { command: `echo in > made.txt; touch ${outside}/made.txt` })).failed).toBe(true);
  expect(read("made.txt")).toBe("in\n");
  expect(existsSync(join(outside, "made.txt"))).toBe(false);
});

test("a hidden file does not spoil a search", async () => {
  const { call } = await toolBench({
    files: { "open.txt": "heron\n", "holdout.txt": "heron\n" },
    confine: (dir) => ({ writable: [dir], readOnly: [], hidden: [join(dir, "holdout.txt")] }),
  });
  expect(await call("search", { pattern: "heron" })).toEqual(ok("open.txt:1:heron"));
  expect(await call("search", { pattern: "egret" })).toEqual(ok("Nothing found."));
});
