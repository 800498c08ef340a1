import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commandCheck } from "../../../src/goal/input/checks.ts";
import { originalYardstick } from "../../../src/verify/yardstick/index.ts";
import { append, edited, swap } from "./trial.ts";

test("only the yardstick is put back, byte for byte, and the folder is left alone", async () => {
  const files = { "a.js": "1", "test/a.test.js": "\ufeffold\r\n", "test/gone.txt": "kept" };
  const edits = { "a.js": "2", "test/a.test.js": "new", "test/gone.txt": null, "jest.config.js": "" };
  const { changed, text, workspace, now } = await edited({ files, check: "jest" }, edits);
  expect(changed).toEqual(["jest.config.js", "test/a.test.js", "test/gone.txt"]);
  const texts = await Promise.all(Object.keys(edits).map(text));
  expect(texts).toEqual(["2", "\ufeffold\r\n", "kept", undefined]);
  expect(await workspace.snapshot()).toBe(now);
});

test("a manifest keeps its layout and its new dependency", async () => {
  const files = { "package.json": '{\n\t"scripts": { "test": "jest" },\n\t"dependencies": {}\n}\n' };
  const withDependency = swap("{}", '{ "ms": "2" }');
  const edits = { "package.json": (text) => swap("jest", "true")(withDependency(text)) };
  const { text } = await edited({ files, check: "npm test" }, edits);
  expect(await text("package.json")).toBe(withDependency(files["package.json"]));
});

test("a package's entry point is no setup file", async () => {
  const files = {
    "package.json": '{"exports":{"require":"./lib/a.js"},"mocha":{"require":["./hooks.js"]}}',
    "lib/a.js": "",
    "hooks.js": "",
  };
  const { changed } = await edited({ files, check: "mocha" }, { "lib/a.js": "1", "hooks.js": "1" });
  expect(changed).toEqual(["hooks.js"]);
});

test("scripts that call each other, or lie outside the workspace, are followed to an end", async () => {
  const files = {
    "package.json": '{"scripts":{"test":"make check"}}',
    Makefile: "check: check\n\tsh check.sh\n",
    "check.sh": "npm test; sh check.sh; node ../holdout/check.js; /bin/true; cd /; sh ../../check.sh",
  };
  expect((await edited({ files, check: "npm test" }, { "check.sh": "" })).changed).toEqual(["check.sh"]);
});

test("a manifest that has become a link is put back", async () => {
  const project = { files: { "package.json": '{"scripts":{"test":"jest"}}' }, check: "npm test" };
  const relink = (dir) => {
    renameSync(join(dir, "package.json"), join(dir, "other.json"));
    symlinkSync("other.json", join(dir, "package.json"));
  };
  expect(await (await edited(project, relink)).text("package.json")).toContain('"test":"jest"');
});

const MIXED = {
  "package.json": '{"scripts":{"test":"vitest && tsc && make test && cargo test"},"jest":{}}',
  "tsconfig.json": '{"compilerOptions":{"strict":true},"include":["src"]}',
  "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-q"\n',
  "setup.cfg": "[metadata]\n[tool:pytest]\naddopts = -q\n",
  "Cargo.toml": "[lib]\ntest = true\n[[test]]\nname = 'a'\n",
  "pom.xml": "<project><plugin><artifactId>maven-surefire-plugin</artifactId></plugin></project>",
  "vite.config.js": "export default { test: { globals: true } };\n",
  Makefile: "RUN = sh\ntest: a\n\t$(RUN) b\na:\n\ttrue\n",
  "src/lib.rs": "/// ```\n/// a();\n/// ```\nfn a() {}\nmod b {\n#[cfg(test)]\nmod tests { #[test] fn c() {} }\n}\n",
  "a.test.js": "",
  "test_a.py": "def test_a(): pass",
};

test("an edit beside the part that judges is free in every mixed file", async () => {
  const edits = Object.fromEntries(
    Object.keys(MIXED)
      .slice(0, -2)
      .map((path) => [path, append("\n\n")]),
  );
  expect((await edited({ files: MIXED, check: "npm test" }, edits)).changed).toEqual([]);
});

test("no damage to a mixed file, on either side, makes it throw", async () => {
  const { workspace, reference } = await edited({ files: MIXED, check: "npm test" }, {});
  const junk = fc.constantFrom("", "{", "}", '"', "[", "\n", "\t", "null", "/*", "=", ":", "\0", "#[test]");
  const damage = fc.tuple(fc.constantFrom(...Object.keys(MIXED)), fc.nat(90), fc.nat(20), junk, fc.boolean());
  const property = fc.asyncProperty(damage, async ([path, at, length, text, atStart]) => {
    const content = MIXED[path].slice(0, at) + text + MIXED[path].slice(at + length);
    const damaged = await workspace.compose(reference, new Map([[path, Buffer.from(content)]]));
    const trees = atStart ? { reference: damaged, tree: reference } : { reference, tree: damaged };
    const { tree, changed } = await originalYardstick({
      workspace,
      ...trees,
      checks: [commandCheck("npm test")],
      globs: [],
    });
    expect((await workspace.changes(trees.tree, tree)).map((change) => change.path)).toEqual(changed);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
