import type { NewEvent } from "../goal/events.ts";
import { hasUnsettledTurn } from "../goal/lane.ts";
import type { Tree } from "../goal/records.ts";
import { union } from "../goal/reduce-turn.ts";
import { hostOf } from "../goal/spec.ts";
import { isPlanning } from "../goal/state.ts";
import { listed } from "../goal/text.ts";
import { yardstickMatcher } from "../verify/yardstick/index.ts";
import { recordCheckWrites } from "./check-writes.ts";
import { checkCopy, checkWorkspace, regularChecks } from "./checks.ts";
import { takenFrom, write } from "./files.ts";
import { artifactMatcher, goalFilePath } from "./paths.ts";
import type { Site } from "./site.ts";
import { tasksIn } from "./task-list.ts";

/** Looks at the files after a time when no agent was at work. What changed is the user's. */
export async function noticeUserEdits(site: Site): Promise<void> {
  await write(site);
  const { lane, workspace, spec } = site;
  const unprepared = lane.stage === "new" || (lane.stage === "snapshotted" && !lane.checking);
  if (unprepared || hasUnsettledTurn(lane)) return;
  if (lane.checking) return afterKilledChecks(site);

  const tree = await workspace.snapshot();
  if (tree === lane.tree && lane.userPaths.length === 0) return;
  const isArtifact = artifactMatcher(lane);
  const paths = (await workspace.changes(lane.tree, tree)).map(({ path }) => path).filter((path) => !isArtifact(path));
  const userPaths = await stillUncommitted(site, union(lane.userPaths, paths));
  if (paths.length === 0 && userPaths.length === lane.userPaths.length) return;

  // Saving a file that the agent has changed does not approve the agent's part of it.
  const agents = new Set((await workspace.changes(lane.reference, lane.tree)).map(({ path }) => path));
  // A host agent can work between turns too, so no change counts as the user's until they approve it.
  const own = hostOf(spec) ? [] : paths.filter((path) => !agents.has(path));
  const reference = own.length > 0 ? await workspace.compose(lane.reference, takenFrom(tree, own)) : lane.reference;
  const movesFloor = own.some(yardstickMatcher({ checks: spec.checks, globs: spec.yardstick }));
  const recheck = movesFloor ? "floor" : paths.length > 0 ? "results" : null;
  site.record(
    { type: "user_edited", tree, reference, paths, userPaths, recheck },
    ...(await effectsOf(site, tree, paths)),
  );
}

async function effectsOf(site: Site, tree: Tree, paths: string[]): Promise<NewEvent[]> {
  const { state, spec, lane } = site;
  if (paths.length === 0) return [];
  const goalFile = goalFilePath(state);
  const text =
    goalFile !== null && goalFile !== spec.tasksFile && paths.includes(goalFile)
      ? `${goalFile} changed, and the stored goal did not. To apply it: goal edit --file ${goalFile}`
      : null;
  const tell = hostOf(spec)
    ? `${listed(paths)} changed between turns. Keep any edits that are the user's.`
    : `The user edited ${listed(paths)}. Keep those edits.`;
  const note: NewEvent = { type: "note", text, tell };
  const hasList = lane.id === undefined && (!isPlanning(state) || state.plan === "ready");
  if (!hasList || spec.tasksFile === null || !paths.includes(spec.tasksFile)) return [note];
  return [note, { type: "tasks_read", tasks: await tasksIn(site, tree, spec.tasksFile) }];
}

/** The changes since a kill may be the checks' or the user's, so they are neither trusted nor committed. */
async function afterKilledChecks(site: Site): Promise<void> {
  const { tree: before, pending } = site.lane;
  await recordCheckWrites(site, null, false, true);
  const { tree, reference, userPaths } = site.lane;
  const changed = (await site.workspace.changes(before, tree)).map(({ path }) => path);
  const isArtifact = artifactMatcher(site.lane);
  const paths = changed.filter((path) => !isArtifact(path) && !pending.includes(path));
  if (changed.length === 0) return;
  site.record({ type: "user_edited", tree, reference, paths, userPaths: union(userPaths, paths), recheck: "results" });
}

async function stillUncommitted({ repository }: Site, paths: string[]): Promise<string[]> {
  const uncommitted = new Set(await repository?.uncommitted());
  return paths.filter((path) => uncommitted.has(path));
}

/** What the user's edits did to the checks is neither to the agent's credit nor its fault. */
export async function recheck(site: Site): Promise<void> {
  const { lane } = site;
  const { checks } = site.state.spec;
  const onReference = lane.recheck === "floor" ? await checkCopy(site, lane.reference, regularChecks(site), []) : [];
  // A turn that is still to be judged gets its own run of the checks.
  const accepted = lane.turn?.paths.length ? lane.accepted : await checkWorkspace(site);
  if (!onReference || !accepted) return;
  // Where the copy gave no counts, the old ones stand.
  const floor = regularChecks(site).flatMap(({ name }) => {
    const [fresh, old] = [onReference, lane.floor].map((results) => results.find((result) => result.name === name));
    return (fresh?.tests ? fresh : (old ?? fresh)) ?? [];
  });
  if (site.state.spec.checks !== checks) return;
  site.record({ type: "floor_moved", floor, accepted });
}
