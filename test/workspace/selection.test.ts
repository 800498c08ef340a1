import * as fc from "fast-check";
import { expect, test } from "vitest";
import { writeFiles } from "../support/scratch.ts";
import { changedBy, listed, project } from "./support.ts";

test("ignore rules stay as they were at the start, also after reopening", async () => {
  const p = project({ ".gitignore": "*.log\n" });
  await p.workspace();
  p.write({ ".gitignore": "hidden\n", hidden: "", "a.log": "", "new/.gitignore": "*\n", "new/x": "" });
  expect(await listed(await p.workspace())).toEqual([".gitignore", "hidden", "new/.gitignore", "new/x"]);
});

test("the user's own ignore file and info/exclude count, however they were saved", async () => {
  const p = project({ ".gitignore": "\uFEFFa\r\nb\r\n" });
  writeFiles(p.env.HOME, { ".config/git/ignore": "c\n" });
  p.write({ ".git/info/exclude": "d", a: "", b: "", c: "", d: "", e: "" });
  expect(await listed(await p.workspace())).toEqual([".gitignore", "e"]);
});

test("a tracked file is in, even in an ignored or dependency folder", async () => {
  const p = project({ "dist/kept": "", "node_modules/x/kept": "", "kept.log": "" });
  p.write({ ".gitignore": "dist\n*.log\n", "dist/other": "", "node_modules/x/other": "" });
  expect(await listed(await p.workspace())).toEqual([".gitignore", "dist/kept", "kept.log", "node_modules/x/kept"]);
});

test("dependencies and caches stay out of a project with no ignore file", async () => {
  const p = project({ "src/a.py": "" });
  const installed = ["node_modules/x/i.js", "src/__pycache__/a.pyc", "venv/pyvenv.cfg", "venv/bin/pip"];
  const built = ["target/CACHEDIR.TAG", "target/debug/x", "src/target/aim.py", "env/prod.json"];
  const files = Object.fromEntries([...installed, ...built].map((path) => [path, ""]));
  expect(await changedBy(await p.workspace(), () => p.write(files))).toEqual(["env/prod.json", "src/target/aim.py"]);
});

test("a marker file does not hide a folder of the user's", async () => {
  const p = project({ "test/env/a": "1" });
  const edit = () => p.write({ "test/env/pyvenv.cfg": "", "test/env/a": "2" });
  expect(await changedBy(await p.workspace(), edit)).toEqual(["test/env/a", "test/env/pyvenv.cfg"]);
});

test("ignored files are included on request, but from bulky folders only where those are named", async () => {
  const p = project({ ".gitignore": "*.key\nlocal\ndist\nbuild\n" });
  const paths = ["a.key", "local/b.key", "local/c", "dist/d.key", "build/e.key", "local/node_modules/f.key"];
  p.write(Object.fromEntries([...paths, "node_modules/x/g.key", "node_modules/y/h.key"].map((path) => [path, ""])));
  const wishes = { alwaysInclude: (path) => path.endsWith(".key"), includeRoots: ["build/", "node_modules/x"] };
  expect(await listed(await p.workspace(wishes))).toEqual([
    ".gitignore",
    "a.key",
    "build/e.key",
    "local/b.key",
    "node_modules/x/g.key",
  ]);
});

test("agrees with git on what nested rules ignore", async () => {
  const pattern = fc
    .tuple(
      fc.constantFrom("", "", "!", "/", "!/", "**/"),
      fc.array(fc.constantFrom("a", "b", "*", "x", "*.o", "**", "[ab]", "?"), { minLength: 1, maxLength: 2 }),
      fc.constantFrom("", "", "/"),
    )
    .map(([start, parts, end]) => start + parts.join("/") + end);
  const rules = fc.array(pattern, { maxLength: 4 }).map((lines) => lines.join("\n"));
  const folders = ["", "a/", "b/", "a/a/", "a/b/", "a/b/a/"];
  const p = project(Object.fromEntries(folders.flatMap((folder) => ["x", "y.o"].map((name) => [folder + name, ""]))), {
    repo: false,
  });
  p.git("init", "-q");
  let runs = 0;
  const agrees = fc.asyncProperty(rules, rules, rules, async (top, middle, deep) => {
    p.write({ ".gitignore": top, "a/.gitignore": middle, "a/b/.gitignore": deep });
    const expected = p.git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean).sort();
    expect(await listed(await p.workspace({ stateDir: `${p.stateDir}${runs++}` }))).toEqual(expected);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 60 });
});
