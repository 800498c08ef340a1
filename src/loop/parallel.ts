import { createHash } from "node:crypto";
import { join } from "node:path";
import { limitOnNextTurn } from "../goal/budget.ts";
import { InputError } from "../goal/errors.ts";
import type { Lane } from "../goal/lane.ts";
import { nextStep, type Step } from "../goal/next-step.ts";
import { findLane, heldLane } from "../goal/state.ts";
import { isLive } from "../goal/status.ts";
import { readyTasks } from "../goal/task-order.ts";
import { oneAtATime } from "../workspace/storage.ts";
import type { Repository } from "../workspace/types.ts";
import { commitPaths } from "./commit.ts";
import { merge } from "./merge.ts";
import { Site } from "./site.ts";
import { addRequestedTasks } from "./task-list.ts";
import { noticeUserEdits } from "./user-edits.ts";

type Loop = (site: Site) => Promise<Step>;
type InOrder = ReturnType<typeof oneAtATime>;

/** Runs the loop for each ready task in a worktree of its own, until none can go on. */
export async function fanOut(main: Site, loop: Loop): Promise<void> {
  const { run, repository } = main;
  if (!repository) throw new InputError("--parallel needs a git repository.");
  const running = new Map<string, Promise<void>>();
  const stopped = new Set<string>();
  const removals = new Map<string, Promise<void>>();
  // Whatever touches the goal's own workspace or the shared repository takes its turn.
  const inOrder = oneAtATime();

  for (;;) {
    const merged = main.state.lanes.flatMap(({ id, stage }) => (id !== undefined && stage === "merged" ? id : []));
    for (const task of startable(main, new Set([...running.keys(), ...stopped, ...merged]), running.size)) {
      const job = runTask(main, repository, task, loop, inOrder)
        .then(() => void stopped.add(task))
        .catch((error) => run.fail(error))
        .finally(() => running.delete(task));
      running.set(task, job);
    }
    // Last in the queue, so that no agent waits for a clean-up.
    for (const task of merged.filter((id) => !running.has(id) && !removals.has(id))) {
      const removal = inOrder(() => removeWorktree(main, repository, task)).catch((error) => run.fail(error));
      removals.set(task, removal);
    }
    if (running.size === 0) break;
    await Promise.race(running.values());
    if (main.state.requestedTasks.length > 0) await inOrder(() => takeRequests(main)).catch((error) => run.fail(error));
  }
  await Promise.all(removals.values());
  // A limit or a pause shows in the goal's own state. What only a task knows is passed on.
  // It is decided anew, since the user may have answered a task's question while others ran.
  const moment = run.moment();
  for (const lane of main.state.lanes) {
    const step = nextStep(main.state, lane, moment);
    if (step.do === "stop" && step.standing?.status === "blocked") return run.setStanding(step.standing);
  }
}

async function takeRequests(main: Site): Promise<void> {
  await noticeUserEdits(main);
  await addRequestedTasks(main);
  await noticeUserEdits(main);
}

/** Tasks that already have a worktree come first. */
function startable({ state, run }: Site, taken: Set<string>, busy: number): string[] {
  if (run.signal.aborted || !isLive(state.standing.status) || heldLane(state)) return [];
  const begun = state.lanes.flatMap(({ id }) => id ?? []);
  const stepped = state.spec.step && state.turns > state.turnsAtResume;
  // Bad credentials or a broken agent would meet every other task too.
  const troubled = state.lanes.some(({ trouble }) => trouble);
  const mayBegin = !stepped && !troubled && limitOnNextTurn(state, run.elapsedMs) === null;
  const ready = mayBegin ? readyTasks(state.tasks ?? [], new Set(state.setAside)).map(({ id }) => id) : [];
  return [...new Set([...begun, ...ready])].filter((id) => !taken.has(id)).slice(0, state.spec.parallel - busy);
}

async function runTask(main: Site, repository: Repository, task: string, loop: Loop, inOrder: InOrder) {
  const { root, branch } = placeOf(main, task);
  const lane = await inOrder(async () => {
    const dir = await repository.addWorktree(root, branch);
    if (!findLane(main.state, task)) main.run.ledger.append({ type: "lane_opened", task, dir, branch });
    return findLane(main.state, task);
  });
  if (lane) await workUntilMerged(main, lane, loop, inOrder);
}

async function removeWorktree(main: Site, repository: Repository, task: string): Promise<void> {
  const { root, branch } = placeOf(main, task);
  await repository.removeWorktree(root, branch);
  main.run.ledger.append({ type: "lane_removed", task });
}

async function workUntilMerged(main: Site, lane: Lane, loop: Loop, inOrder: InOrder): Promise<void> {
  const site = await Site.open(main.run, lane);
  try {
    await noticeUserEdits(site);
    for (;;) {
      await loop(site);
      const mayMerge = site.lane.stage === "finished" && !main.run.signal.aborted && !heldLane(main.state);
      if (mayMerge) await inOrder(() => merge(main, site));
      if (site.lane.stage === "merged") return;
      if (!mayMerge) return await keepOnBranch(site);
    }
  } finally {
    await site.close();
  }
}

async function keepOnBranch(site: Site): Promise<void> {
  const { id, pending: paths, branch, dir } = site.lane;
  if (paths.length === 0) return;
  const subject = `Unmerged work on task ${id}`;
  await commitPaths(site, paths, subject);
  site.record({ type: "note", text: `${subject} is kept on the branch ${branch}, in ${dir}.` });
}

function placeOf({ run, state }: Site, task: string): { root: string; branch: string } {
  const digest = createHash("sha1").update(task).digest("hex").slice(0, 6);
  const name = `${task.replace(/\W+/g, "-").slice(0, 30)}-${digest}`.replace(/^-+/, "");
  return { root: join(run.ledger.paths.worktrees, name), branch: `goal/${state.id}-${name}` };
}
