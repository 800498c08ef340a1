import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../goal/errors.ts";
import { type Git, GitError, type Location, locate, run } from "../git.ts";
import { ifReachable } from "../paths.ts";
import { isDiskFull } from "../storage.ts";
import { branchOf, type Checkout, headOf, obstacle, resolveCommit } from "./head.ts";

/** Git's own refusal is the best account of what stands in the way. */
async function orRefuse<T>(what: string, action: Promise<T>): Promise<T> {
  return action.catch((error) => {
    throw error instanceof GitError && !isDiskFull(error) ? new InputError(`Cannot ${what}: ${error.message}`) : error;
  });
}

async function branchExists(git: Git, branch: string): Promise<boolean> {
  const valid =
    !/^(-|HEAD$|@$)/.test(branch) &&
    (await run(git, ["check-ref-format", `refs/heads/${branch}`]).then(
      () => true,
      () => false,
    ));
  if (!valid) throw new InputError(`${JSON.stringify(branch)} is not a valid name for a git branch.`);
  return (await resolveCommit(git, `refs/heads/${branch}`)) !== null;
}

export async function switchBranch(checkout: Checkout, branch: string): Promise<void> {
  if ((await branchOf(checkout)) === branch) return;
  const { git } = checkout;
  const target = (await branchExists(git, branch)) ? ["--no-guess", "--no-overwrite-ignore", branch] : ["-c", branch];
  const why = await obstacle(checkout);
  if (why) throw new InputError(`Cannot switch to the branch ${branch}. ${why}`);
  await orRefuse(`switch to the branch ${branch}`, run(git, ["switch", "--quiet", ...target]));
}

export interface Worktrees {
  checkout: Checkout;
  /** For the one command that must see the real git folder, to record a worktree in it. It touches no file. */
  live: Git;
  /** A private folder. */
  scratch: string;
  freeze(location: Location): Git;
}

/** The folder in which git keeps the HEAD and index of the worktree at `dir`. */
function recordOf({ commonDir }: Location, dir: string): string | undefined {
  const records = ifReachable(() => readdirSync(join(commonDir, "worktrees"))) ?? [];
  return records
    .map((name) => join(commonDir, "worktrees", name))
    .find((record) => {
      const dotGit = ifReachable(() => readFileSync(join(record, "gitdir"), "utf8"));
      return dotGit !== undefined && resolve(record, dotGit.trim()) === join(dir, ".git");
    });
}

export async function addWorktree(
  { checkout, live, scratch, freeze }: Worktrees,
  path: string,
  branch: string,
): Promise<string> {
  const exists = await branchExists(checkout.git, branch);
  if (!exists && (await headOf(checkout)) === null) {
    throw new InputError("A worktree needs a commit to start from, and this repository has none. Make one first.");
  }
  mkdirSync(path, { recursive: true });
  const dir = realpathSync.native(path);
  const what = `make a worktree in ${dir}`;
  const record = recordOf(checkout, dir);
  // Only a worktree that is known never to have been handed out is filled, since filling overwrites its files.
  const unfilled = join(scratch, `unfilled-${hash("sha1", dir)}`);
  if (!record || !existsSync(join(dir, ".git"))) {
    if (readdirSync(dir).length > 0) throw new InputError(`Cannot ${what}: the folder is not empty. Move it away.`);
    writeFileSync(unfilled, "");
    // The folder was deleted. Its work is on the branch, which git refuses while the old record claims it.
    if (record) rmSync(record, { recursive: true });
    const target = exists ? [dir, branch] : ["--no-track", "-b", branch, dir, "HEAD"];
    await orRefuse(what, run(live, ["worktree", "add", "--quiet", "--no-checkout", ...target]));
  }
  const location = await orRefuse(what, locate({ ...live, cwd: dir }));
  if (location?.root !== dir) throw new InputError(`Cannot ${what}: git does not see it as one. Move it away.`);
  if (existsSync(unfilled)) {
    const why = await obstacle({ ...location, git: live });
    if (why) throw new InputError(`Cannot ${what}. ${why}`);
    await orRefuse(what, run(freeze(location), ["read-tree", "--reset", "-u", "HEAD"]));
    rmSync(unfilled);
  }
  const twin = resolve(dir, checkout.prefix);
  mkdirSync(twin, { recursive: true });
  return twin;
}

export async function removeWorktree({ checkout }: Worktrees, path: string, branch: string): Promise<void> {
  const exists = await branchExists(checkout.git, branch);
  // Made if it is gone, to learn the real path under which git recorded it.
  const made = mkdirSync(path, { recursive: true });
  const dir = realpathSync.native(path);
  const record = recordOf(checkout, dir);
  if (!record && readdirSync(dir).length > 0) throw new InputError(`${dir} is not a worktree of this repository.`);
  rmSync(made ?? dir, { recursive: true, force: true, maxRetries: 2 });
  if (record) rmSync(record, { recursive: true, force: true });
  if (exists) await orRefuse(`remove the branch ${branch}`, run(checkout.git, ["branch", "--quiet", "-D", branch]));
}
