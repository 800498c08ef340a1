import type { OpenTurn } from "../goal/lane.ts";
import type { Task } from "../goal/records.ts";
import { openTasks } from "../goal/state.ts";
import { listed } from "../goal/text.ts";
import { describeFailures } from "../prompts/results.ts";
import { allPass, checkOnce } from "./checks.ts";
import type { Site } from "./site.ts";

const REFUSALS_TOLD = 5;

/** Decides which claimed tasks close. `broken` names the checks that newly fail. Null if the goal was stopped. */
export async function judgeTaskClaims(site: Site, turn: OpenTurn, broken: string[]) {
  const passed: Task[] = [];
  const refusals: string[] = [];
  const obstacle = broken.length > 0 ? `these checks newly fail: ${listed(broken)}.` : await conflictLeft(site);
  // One change to the files vouches for one task.
  let changeToSpend = site.lane.taskChangedFiles;

  for (const task of claimedTasks(site, turn)) {
    const results = obstacle ? [] : await checkOnce(site, task.checks);
    if (!results) return null;
    const unproven = task.checks.length === 0 && !changeToSpend && !allPass(site.lane.results);
    const why =
      obstacle ??
      (allPass(results) ? null : `its own checks fail.\n${describeFailures(results)}`) ??
      (unproven ? "nothing was changed for it, and the goal's checks do not pass." : null);
    if (why === null) passed.push(task);
    else refusals.push(`Task ${task.id} stays open: ${why}`);
    changeToSpend &&= why !== null;
  }
  const more = refusals.length - REFUSALS_TOLD;
  return { passed, refusals: more > 0 ? [...refusals.slice(0, REFUSALS_TOLD), `So do ${more} more.`] : refusals };
}

/** The turn's own task comes first. A parallel task's agent can claim no other. */
function claimedTasks({ state, lane }: Site, { task, marked, signal }: OpenTurn): Task[] {
  const open = openTasks(state);
  const isMarked = new Set(marked);
  const claimsOwn = signal?.kind === "claim" || marked.length === 0 || (task !== null && isMarked.has(task));
  const own = open.filter(({ id }) => id === task && claimsOwn);
  return lane.id === undefined ? [...own, ...open.filter(({ id }) => id !== task && isMarked.has(id))] : own;
}

async function conflictLeft({ lane, workspace }: Site): Promise<string | null> {
  if (lane.conflicts.length === 0) return null;
  const files = await workspace.read(lane.tree, lane.conflicts);
  const marked = [...files].filter(([, bytes]) => /^<{7} /m.test(bytes.toString())).map(([path]) => path);
  return marked.length > 0 ? `conflict markers are left in ${listed(marked)}.` : null;
}
