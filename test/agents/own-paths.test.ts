import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADAPTERS } from "../../src/agents/adapters.ts";
import { ownPaths } from "../../src/agents/own-paths.ts";
import { scratchDir } from "../support/scratch.ts";

const pathsOf = (name, home, opened = []) => ownPaths({ kind: "named", name }, { HOME: home }, opened);

test("no instruction file is made, since an empty one could hide the user's own", async () => {
  const home = scratchDir();
  for (const name of Object.keys(ADAPTERS)) await pathsOf(name, home);
  const made = readdirSync(home, { recursive: true });
  expect(made).toContain(".claude/settings.json");
  expect(made.filter((path) => path.endsWith(".md"))).toEqual([]);
});

test("the user's settings, instructions and scripts are guarded as they are, and the login is not", async () => {
  const files = ["settings.json", "CLAUDE.md", "status-line.sh", ".credentials.json"];
  const home = scratchDir(Object.fromEntries(files.map((name) => [`.claude/${name}`, "mine"])));
  const { readOnly } = await pathsOf("claude", home);
  const paths = files.map((name) => join(home, ".claude", name));
  expect(paths.map((path) => readOnly.includes(path))).toEqual([true, true, true, false]);
  expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(files.map(() => "mine"));
});

test("a folder that the user has made writable is left open, and nothing is made in it", async () => {
  const home = scratchDir({ ".claude/CLAUDE.md": "mine" });
  expect((await pathsOf("claude", home, [join(home, ".claude")])).readOnly).toEqual([]);
  expect(readdirSync(join(home, ".claude"))).toEqual(["CLAUDE.md"]);
});
