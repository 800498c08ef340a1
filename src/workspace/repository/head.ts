import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Git, type Location, orNo, run } from "../git.ts";
import { ifReachable, statOf } from "../paths.ts";

/** The user's repository, with git held to the frozen settings. */
export interface Checkout extends Location {
  git: Git;
}

function lineOf(file: string): string {
  return (statOf(file)?.isFile() && ifReachable(() => readFileSync(file, "utf8").trim())) || "";
}

// Both are read on every turn, so the plain files are tried before git is started.

export async function branchOf({ git, gitDir }: Checkout): Promise<string | null> {
  const plain = /^ref: refs\/heads\/([^.].*)$/.exec(lineOf(join(gitDir, "HEAD")))?.[1];
  if (plain || !existsSync(join(gitDir, "HEAD"))) return plain ?? null;
  return (await run(git, ["symbolic-ref", "--quiet", "HEAD"]).catch(orNo))?.replace(/^refs\/heads\//, "") ?? null;
}

export async function headOf(checkout: Checkout): Promise<string | null> {
  const branch = await branchOf(checkout);
  const plain = branch ? lineOf(join(checkout.commonDir, "refs/heads", branch)) : "";
  return /^[0-9a-f]{40,64}$/.test(plain) ? plain : resolveCommit(checkout.git, "HEAD");
}

export async function resolveCommit(git: Git, name: string): Promise<string | null> {
  return (
    (await run(git, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]).catch(orNo)) ?? null
  );
}

const OPERATIONS = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** Why the branch may not be moved now, with the fix. */
export async function obstacle({ gitDir }: Checkout): Promise<string | undefined> {
  if (!existsSync(join(gitDir, "HEAD"))) return `The repository ${gitDir} is gone. Put it back to have work committed.`;
  const [, operation] = Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitDir, file))) ?? [];
  if (operation) {
    return `A git ${operation} is in progress. End it with \`git ${operation} --continue\` or \`git ${operation} --abort\`.`;
  }
  // An editor's `git status` holds the lock for a moment; an old one was left by a crash.
  const lock = join(gitDir, "index.lock");
  for (let tries = 0; ; tries++) {
    const stats = statOf(lock);
    if (!stats) return undefined;
    if (tries === 40 || Date.now() - stats.mtimeMs > 2000) return lockAdvice(lock);
    await sleep(50);
  }
}

export function lockAdvice(lock: string): string {
  return `The repository is locked by ${lock}. If no git command is running, delete that file.`;
}
