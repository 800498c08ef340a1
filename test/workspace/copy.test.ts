import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../support/scratch.ts";
import { project } from "./support.ts";

test("checks run in a copy as they do at home, and what they write stays there", async () => {
  const p = project({
    ".gitignore": "node_modules\n.env\n",
    "package.json": '{"scripts": {"test": "node check.js"}}',
    "check.js": 'console.log(require("dep"), require("own"), require("../neighbour"))',
    "packages/own/index.js": 'module.exports = "original"',
  });
  p.write({ "node_modules/dep/index.js": 'module.exports = "dep"', ".env": "KEY=1" });
  writeFiles(p.top, { "neighbour.js": 'module.exports = "neighbour"' });
  p.sh('ln -s ../packages/own node_modules/own; ln -s "$PWD/check.js" absolute; mkdir empty');
  const workspace = await p.workspace();
  const tree = await workspace.snapshot();
  p.write({ "packages/own/index.js": 'module.exports = "changed"', later: "" });
  const state = () => p.sh("find . -type f -exec cksum {} + | sort");
  const before = state();

  const copy = await workspace.copy(tree);
  expect(basename(copy.dir)).toBe("project");
  expect(p.sh("npm test --silent", copy.dir)).toBe("dep original neighbour\n");
  expect(p.sh("cat .env; test -d empty; test ! -e later; git grep -l original", copy.dir)).toBe(
    "KEY=1packages/own/index.js\n",
  );
  p.sh("for f in .env absolute node_modules/dep/index.js node_modules/own/index.js; do echo x > $f; done", copy.dir);
  p.sh("git -c user.name=a -c user.email=a@example.invalid commit -qam x; rm -r node_modules/*", copy.dir);
  await copy.remove();
  expect(existsSync(copy.dir)).toBe(false);
  expect(state()).toBe(before);
  expect(existsSync(join(p.top, "neighbour.js"))).toBe(true);
});

test("huge dependencies are linked package by package, so reinstalling them harms nothing", async () => {
  const p = project({ "a.js": 'console.log(require("@scope/dep"))' });
  p.write({ "node_modules/@scope/dep/index.js": 'module.exports = "dep"' });
  p.sh("dd if=/dev/null of=node_modules/@scope/dep/sparse bs=1048576 seek=600");
  const workspace = await p.workspace();
  const copy = await workspace.copy(await workspace.snapshot());
  onTestFinished(copy.remove);
  expect(p.sh("test -L node_modules/@scope/dep; node a.js; rm -r node_modules/*", copy.dir)).toBe("dep\n");
  expect(p.sh("node a.js")).toBe("dep\n");
});
