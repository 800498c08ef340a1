import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../goal/errors.ts";
import { commandCheck } from "../goal/input/checks.ts";
import { openTasks } from "../goal/state.ts";
import { runCheck } from "../verify/run-check.ts";
import { runnerFingerprint } from "../verify/yardstick/index.ts";
import { allPass, checkWorkspace } from "./checks.ts";
import type { Site } from "./site.ts";

const NOTHING_TO_PROVE =
  "The checks already pass and there is no reviewer, so a claim needs no work. `goal edit` can add a check that fails now, or a reviewer.";

export async function prepare(site: Site): Promise<void> {
  if (site.lane.id !== undefined) return prepareTaskWorktree(site);
  if (site.lane.stage === "new") return takeFirstSnapshot(site);
  if (!(await checkWorkspace(site))) return;
  const allDone = site.state.tasks !== null && site.state.plan === null && openTasks(site.state).length === 0;
  site.record(
    { type: "baseline_taken", runners: runnerFingerprint(site.lane) },
    ...(anyClaimPasses(site) ? [{ type: "note", text: NOTHING_TO_PROVE } as const] : []),
    ...(allDone ? [{ type: "claimed" } as const] : []),
  );
}

function anyClaimPasses({ spec, lane }: Site): boolean {
  return allPass(lane.results) && !spec.reviewer && spec.tasksFile === null && !spec.checks.some(({ final }) => final);
}

async function takeFirstSnapshot(site: Site): Promise<void> {
  if (site.lane.dir !== site.state.folder && !(await installDependencies(site, site.state.folder))) return;
  const [tree, userPaths = []] = await Promise.all([site.workspace.snapshot(), site.repository?.uncommitted()]);
  site.record({ type: "first_snapshot", tree, userPaths });
}

/** The worktree starts from the last commit, and the task from the workspace's files as they are. */
async function prepareTaskWorktree(site: Site): Promise<void> {
  const { workspace, lane } = site;
  const behind = await workspace.changes(await workspace.snapshot(), lane.tree);
  const paths = behind.map(({ path }) => path);
  await workspace.restore(lane.tree, paths);
  if (await installDependencies(site, site.state.main.dir)) site.record({ type: "baseline_taken", runners: {} });
}

/** False if the goal was stopped meanwhile. */
async function installDependencies({ spec, lane, crew, run }: Site, origin: string): Promise<boolean> {
  if (spec.setup === null) {
    const needsVenv = spec.checks.some(({ run }) => /(^|\s|\.\/)\.venv\//.test(run ?? ""));
    for (const name of ["node_modules", ...(needsVenv ? [".venv"] : [])]) {
      const [from, to] = [join(origin, name), join(lane.dir, name)];
      if (existsSync(from)) await cp(from, to, { recursive: true, verbatimSymlinks: true, force: false });
    }
    return true;
  }
  const place = { cwd: lane.dir, scope: crew.checkScope(false), signal: run.signal };
  const { passed, excerpt } = await runCheck({ ...commandCheck(spec.setup), run: spec.setup }, place);
  if (passed || run.signal.aborted) return passed;
  throw new InputError(`The setup command failed in ${lane.dir}: ${spec.setup}\n${excerpt}`);
}
