import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../support/scratch.ts";
import { KEY, ok, toolBench } from "./bench.ts";

const refused = (text) => ({ failed: true, output: expect.stringContaining(text) });

test.each([
  ["LF", (text) => Buffer.from(text)],
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["a byte-order mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("a file saved with %s reads alike, and keeps its form", async (_, save) => {
  const { call, read } = await toolBench({ files: { "a.txt": save("one\n二\nthree\n") } });
  expect(await call("read", { path: "a.txt" })).toEqual(ok("one\n二\nthree"));
  await call("edit", { path: "a.txt", old: "one\n二", new: "$&\n2\n2.5" });
  expect(read("a.txt", null)).toEqual(save("$&\n2\n2.5\nthree\n"));
  await call("write", { path: "a.txt", content: "new\n" });
  expect(read("a.txt", null)).toEqual(save("new\n"));
});

test("an edit that is absent, ambiguous or would damage the file changes nothing", async () => {
  const latin = Buffer.from("caf\xe9 x", "latin1");
  const files = { "a.js": "if (x) {\n\tgo();\n\tgo();\n}\n", "latin.txt": latin, ".env": `K=${KEY}\n` };
  const { call, read } = await toolBench({ files });
  expect(await call("edit", { path: "a.js", old: "if (x) {\n  go();", new: "" })).toEqual(refused("{\n\tgo();"));
  expect(await call("edit", { path: "a.js", old: "go", new: "run" })).toEqual(refused("2 times"));
  expect(await call("edit", { path: "latin.txt", old: "x", new: "y" })).toEqual(refused("not valid UTF-8"));
  expect(await call("write", { path: ".env", content: "K=[provider key hidden]\n" })).toEqual(refused("destroy"));
  expect([read("a.js"), read("latin.txt", null), read(".env")]).toEqual(Object.values(files));

  await call("edit", { path: "a.js", old: "go", new: "run", all: true });
  expect(read("a.js")).toBe("if (x) {\n\trun();\n\trun();\n}\n");
});

test("a write makes folders, keeps a file's mode and follows a link", async () => {
  const { call, read, dir } = await toolBench({ files: { "run.sh": "old" } });
  chmodSync(join(dir, "run.sh"), 0o755);
  symlinkSync("run.sh", join(dir, "link"));
  await call("write", { path: "link", content: "new" });
  await call("write", { path: "a/b/c.txt", content: "deep" });

  expect([read("run.sh"), read("a/b/c.txt")]).toEqual(["new", "deep"]);
  expect(statSync(join(dir, "run.sh")).mode & 0o777).toBe(0o755);
  expect(lstatSync(join(dir, "link")).isSymbolicLink()).toBe(true);
  expect(readdirSync(dir).sort()).toEqual(["a", "link", "run.sh"]);
});

test("a long file is read in pages that join up", async () => {
  const lines = Array.from({ length: 4000 }, (_, line) => `line ${line + 1}`);
  const { call } = await toolBench({ files: { "long.txt": lines.join("\n") } });
  const first = (await call("read", { path: "long.txt" })).output.split("\n");
  const offset = Number(/offset (\d+)/.exec(first.pop())[1]);
  expect([...first, ...(await call("read", { path: "long.txt", offset })).output.split("\n")]).toEqual(lines);
});

test("what is not a text file is refused, without waiting on it", async () => {
  const files = { "sub/a.bin": Buffer.from([1, 0, 2]), "huge.txt": Buffer.alloc(17 * 2 ** 20, "x") };
  const { call, dir } = await toolBench({ files });
  execFileSync("mkfifo", [join(dir, "pipe")]);
  expect(await call("read", { path: "pipe" })).toEqual(refused("not an ordinary file"));
  expect(await call("write", { path: "pipe", content: "x" })).toEqual(refused("not an ordinary file"));
  expect(await call("read", { path: "sub" })).toEqual(refused("is a folder"));
  expect(await call("read", { path: "sub/a.bin" })).toEqual(refused("not a text file"));
  expect(await call("read", { path: "huge.txt" })).toEqual(refused("over 16 MB"));
  expect(await call("read", { path: "gone/a.txt" })).toEqual(refused("Cannot read gone/a.txt: no such file"));
  expect(await call("read", { path: "/proc/self/comm" })).toEqual(refused("/proc"));
});

test("the file tools keep to the sandbox's rules, also through links", async () => {
  const outside = scratchDir({ "open.txt": "open", "store/secret.txt": "secret" });
  const { call, read, dir, model } = await toolBench({
    files: { ".git/config": "config" },
    confine: (dir) => ({ writable: [dir], readOnly: [join(dir, ".git/config")], hidden: [join(outside, "store")] }),
  });
  symlinkSync(outside, join(dir, "out"));
  symlinkSync(join(outside, "new.txt"), join(dir, "dangling"));
  symlinkSync(join(outside, "store/secret.txt"), join(dir, "AGENTS.md"));

  expect(await call("read", { path: "out/open.txt" })).toEqual(ok("open"));
  for (const path of [join(outside, "store/secret.txt"), "out/store/secret.txt", "AGENTS.md"]) {
    for (const tool of ["read", "search"]) expect(await call(tool, { path })).toEqual(refused("sandbox"));
  }
  for (const path of ["out/open.txt", "out/made/new.txt", "dangling", ".git/config", join(outside, "new.txt")]) {
    expect(await call("write", { path, content: "x" })).toEqual(refused("sandbox"));
  }
  expect(await call("edit", { path: "out/open.txt", old: "open", new: "x" })).toEqual(refused("sandbox"));
  expect([read("out/open.txt"), read(".git/config")]).toEqual(["open", "config"]);
  expect(["new.txt", "made"].filter((name) => existsSync(join(outside, name)))).toEqual([]);
  expect(model.requests[0].text).not.toContain("secret");
});
