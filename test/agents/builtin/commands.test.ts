import { expect, test } from "vitest";
import { initRepo } from "../../support/scratch.ts";
import { ok, toolBench } from "./bench.ts";

const files = {
  ".gitignore": "built/\n",
  "built/a.js": "total = 1\n",
  "empty.md": "",
  "src/a.js": "const total = 12;\r\n",
  "src/built/b.js": "total = 2\n",
  "src/账.ts": "// -total\n",
};

test.each([true, false])("search finds lines and files, leaving out what is ignored (repository: %s)", async (repo) => {
  const { call, dir } = await toolBench({ files });
  if (repo) initRepo(dir);
  const search = (input) => call("search", input);
  expect(await search({ pattern: "total" })).toEqual(ok("src/a.js:1:const total = 12;\nsrc/账.ts:1:// -total"));
  expect(await search({ pattern: "= \\d+;$", path: "src" })).toEqual(ok("src/a.js:1:const total = 12;"));
  expect(await search({ pattern: "-total", glob: "*.{md,ts}" })).toEqual(ok("src/账.ts:1:// -total"));
  expect(await search({ pattern: "total", path: "built/a.js" })).toEqual(ok("built/a.js:1:total = 1"));
  expect(await search({ glob: "built/*", ignored: true })).toEqual(ok("built/a.js"));
  expect(await search({ path: "src", glob: "*.js" })).toEqual(ok("src/a.js"));
  expect(await search({})).toEqual(ok(".gitignore\nempty.md\nsrc/a.js\nsrc/账.ts"));
  expect(await search({ path: "src" })).toEqual(ok("src/a.js\nsrc/账.ts"));
  expect(await search({ pattern: "$(touch x)" })).toEqual(ok("Nothing found."));
  expect(await search({ pattern: "(" })).toMatchObject({ failed: true, output: expect.stringMatching(/parenthes/) });
});

test("search stops when it has found a page", async () => {
  const { call } = await toolBench({ files: { "many.txt": "a match\n".repeat(500_000) } });
  const { output } = await call("search", { pattern: "match" });
  expect(output).toMatch(/^many.txt:1:a match\n.*There is more/s);
  expect(output.length).toBeLessThan(25_000);
});

test("the shell gives both streams in order, without colours, and the exit code", async () => {
  const { call } = await toolBench();
  const command = "echo one; printf '\\033[31mtwo\\033[0m\\n' >&2; cat; echo three; exit 3";
  expect(await call("shell", { command })).toEqual({ failed: true, output: "one\ntwo\nthree\n[Exit code 3.]" });
});

test("a timeout or a stop ends a command and its children", async () => {
  const { call, scope } = await toolBench();
  const command = "sleep 600 & sleep 600";
  expect((await call("shell", { command, timeout: 0.2 })).output).toContain("timeout of 0.2 s");
  const onEvent = (event, { stop }) => event.type === "tool" && setTimeout(stop, 200);
  expect((await call("shell", { command }, { onEvent })).failed).toBe(true);
  expect((await scope.census()).alive).toBe(0);
});

test("a background job outlives its command, without holding it up", async () => {
  const { call, scope } = await toolBench();
  expect(await call("shell", { command: "sleep 600 & echo started" })).toEqual(ok("started"));
  expect((await scope.census()).alive).toBe(1);
});

test("200 MB of output keeps its two ends, and memory stays flat", async () => {
  const { call } = await toolBench();
  await call("shell", { command: "true" });
  const before = process.memoryUsage.rss();
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
  const { output } = await call("shell", { command: "echo first; yes | head -c 200000000; echo last" });
  clearInterval(sampler);

  expect(output).toMatch(/^first\n.*\d{9} bytes left out.*\nlast$/s);
  expect(output.length).toBeLessThan(25_000);
  expect(peak - before).toBeLessThan(40 * 2 ** 20);
});

test("search reaches into a repository inside the project, and a folder with brackets in its name", async () => {
  const { call, dir } = await toolBench({ files: { "lib/a.js": "total\n", "[id]/b.js": "total\n" } });
  initRepo(`${dir}/lib`);
  initRepo(dir);
  expect(await call("search", { pattern: "total" })).toEqual(ok("[id]/b.js:1:total\nlib/a.js:1:total"));
  expect(await call("search", { path: "[id]", glob: "*.js" })).toEqual(ok("[id]/b.js"));
});
