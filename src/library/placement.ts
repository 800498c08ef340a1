import { cpSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { InputError } from "../goal/errors.ts";
import type { GoalSpec } from "../goal/spec.ts";
import { headline } from "../goal/text.ts";
import { contains } from "../process/sandbox/rules.ts";
import type { Env } from "../process/types.ts";
import type { GoalPaths } from "../store/home.ts";
import type { Store } from "../store/store.ts";
import { openRepository } from "../workspace/repository.ts";

/** Two goals must not edit the same files. With `supersede`, a plan that only awaits confirmation makes way. */
export function requireFreeFolder(store: Store, dir: string, supersede: boolean, ownId?: string): void {
  const others = store.unfinished().filter(({ id }) => id !== ownId);
  for (const row of others.filter((other) => contains(other.dir, dir) || contains(dir, other.dir))) {
    const ledger = store.open(row);
    const { id, spec, standing, plan, main } = ledger.state;
    const isElsewhere = row.dir !== dir && (!ledger.held || contains(store.home, row.dir) || contains(store.home, dir));
    if (isElsewhere) continue;
    if (plan === "ready" && !ledger.held) {
      if (supersede)
        ledger.append({ type: "status", status: "unmet", reason: null, detail: "A new goal took over its plan." });
      continue;
    }
    const where = row.dir === dir ? "This folder" : `The folder ${main.dir}`;
    const next = ledger.held ? "`goal log -f` follows it" : "`goal resume` goes on with it";
    throw new InputError(
      `${where} has an unfinished goal, ${id} (${standing.status}): ${headline(spec.objective)}\n${next}, \`goal clear\` ends it, and --worktree runs another beside it.`,
    );
  }
}

interface Request {
  id: string;
  spec: GoalSpec;
  folder: string;
  paths: GoalPaths;
  env: Env;
  worktree: boolean | undefined;
  branchName: string | null | undefined;
}

/** Where the work happens, and the branch that it goes to: null on a detached HEAD, undefined outside a repository. */
export async function placeGoal({ id, spec, folder, paths, env, worktree, branchName }: Request) {
  const repository = await openRepository({ dir: folder, stateDir: paths.snapshots, env });
  if ((worktree || spec.parallel > 1) && !(await repository?.head())) {
    throw new InputError(
      `${worktree ? "--worktree" : "--parallel"} needs a git repository with a commit, and ${folder} is not in one.`,
    );
  }
  if (!repository) return { dir: folder, branch: undefined };
  if (!worktree) {
    if (branchName && spec.commit && branchName !== (await repository.branch())) await repository.switchTo(branchName);
    return { dir: folder, branch: await repository.branch() };
  }

  const branch = branchName ?? `goal/${id}`;
  const dir = await repository.addWorktree(join(paths.worktrees, "work"), branch);
  // The goal file and the task list are often not committed yet.
  for (const path of [spec.file && relative(folder, spec.file), spec.tasksFile]) {
    if (path && !path.startsWith("../") && existsSync(join(folder, path))) cpSync(join(folder, path), join(dir, path));
  }
  return { dir, branch };
}
