import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openRepository } from "../../src/workspace/repository.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { cleanEnv, git, initRepo, scratchDir, writeFiles } from "../support/scratch.ts";

/** A project in a scratch folder, with a private folder and a home beside it. */
export function project(files = {}, { repo = true } = {}) {
  const top = scratchDir({ "project/.keep": "" });
  const dir = join(top, "project");
  execFileSync("rm", [join(dir, ".keep")]);
  writeFiles(dir, files);
  if (repo) initRepo(dir);
  const place = { dir, stateDir: join(top, "state"), env: cleanEnv() };
  return {
    ...place,
    top,
    write: (more) => writeFiles(dir, more),
    text: (path) => readFileSync(join(dir, path), "utf8"),
    git: (...args) => git(dir, ...args),
    sh: (script, cwd = dir) => execFileSync("sh", ["-ec", script], { cwd, env: place.env, stdio: "pipe" }).toString(),
    workspace: (options = {}) => openWorkspace({ ...place, ...options }),
    repository: (options = {}) => openRepository({ ...place, ...options }),
  };
}

/** The paths that the action changes, as two snapshots see it. */
export async function changedBy(workspace, action) {
  const before = await workspace.snapshot();
  await action();
  return (await workspace.changes(before, await workspace.snapshot())).map(({ path }) => path);
}

export async function contents(snapshots, tree) {
  const files = await snapshots.read(tree, await snapshots.list(tree));
  return Object.fromEntries([...files].map(([path, content]) => [path, content.toString()]));
}

export const listed = async (workspace) => workspace.list(await workspace.snapshot());

export const ODD_NAMES = [
  "new\nline",
  "-rf",
  "日本語/é.txt",
  "[a]*?.js",
  ":(top)x",
  ' "q" \\ ',
  "t\tab",
  "$(x)",
  "__proto__",
];
