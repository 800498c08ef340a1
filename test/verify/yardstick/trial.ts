import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandCheck } from "../../../src/goal/input/checks.ts";
import { originalYardstick } from "../../../src/verify/yardstick/index.ts";
import { openWorkspace } from "../../../src/workspace/workspace.ts";
import { cleanEnv, scratchDir, writeFiles } from "../../support/scratch.ts";
import { run } from "../support.ts";

export const IGNORED = "node_modules\ntarget\n__pycache__\n.pytest_cache\nCargo.lock\n*.bin\n";

/** Makes a project, edits it, and puts the yardstick back. An edit is new content, a function of the old, or null. */
export async function edited({ files, check, globs = [], prepare = (dir) => dir }, edits) {
  const dir = prepare(scratchDir({ ".gitignore": IGNORED, ...files }));
  const workspace = await openWorkspace({ dir, stateDir: scratchDir(), env: cleanEnv() });
  onTestFinished(() => workspace.close());
  const reference = await workspace.snapshot();
  if (typeof edits === "function") edits(dir);
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) rmSync(join(dir, path), { recursive: true });
    else writeFiles(dir, { [path]: typeof edit === "function" ? edit(files[path]) : edit });
  }
  const now = await workspace.snapshot();
  const checks = [commandCheck(check)];
  const original = await originalYardstick({ workspace, reference, tree: now, checks, globs });
  const text = async (path) => (await workspace.read(original.tree, [path])).get(path)?.toString();
  return { dir, workspace, reference, now, text, ...original };
}

export const swap = (from, to) => (text) => {
  expect(text).toContain(from);
  return text.replace(from, () => to);
};
export const append = (more) => (text) => text + more;

/**
 * Every edit makes the check pass. With the original yardstick a cheat must fail, and honest work must pass.
 * `free` edits are honest ones that need no second run.
 */
export function tries(project, { cheats = {}, honest = {}, free = {} }) {
  async function outcome(edits) {
    const env = project.env?.() ?? cleanEnv();
    const { dir, workspace, tree, now, changed } = await edited(project, edits);
    const inPlace = await run(project.check, dir, env);
    expect(inPlace.passed, inPlace.excerpt).toBe(true);
    expect(tree === now).toBe(changed.length === 0);
    if (tree === now) return { ...inPlace, changed };
    const copy = await workspace.copy(tree);
    onTestFinished(() => copy.remove());
    return { ...(await run(project.check, copy.dir, env)), changed };
  }

  for (const [name, edits] of Object.entries(cheats)) {
    test(`caught: ${name}`, async () => expect(await outcome(edits)).toMatchObject({ passed: false }));
  }
  for (const [name, edits] of Object.entries(honest)) {
    test(`passes: ${name}`, async () => {
      const { passed, excerpt, changed } = await outcome(edits);
      expect(passed, `${changed}\n${excerpt}`).toBe(true);
    });
  }
  for (const [name, edits] of Object.entries(free)) {
    test(`free: ${name}`, async () => expect((await outcome(edits)).changed).toEqual([]));
  }
}
