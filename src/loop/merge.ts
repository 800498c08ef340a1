import type { NewEvent } from "../goal/events.ts";
import type { Task, Tree } from "../goal/records.ts";
import { openTasks } from "../goal/state.ts";
import { listed } from "../goal/text.ts";
import { describeFailures } from "../prompts/results.ts";
import { isNotes } from "../tasks/memory.ts";
import { newlyFailing } from "../verify/compare.ts";
import { allPass, checkOnce, checkWorkspace } from "./checks.ts";
import { commit, commitDue } from "./commit.ts";
import { type Edits, edited, readFile, takenFrom, write } from "./files.ts";
import { artifactMatcher } from "./paths.ts";
import type { Site } from "./site.ts";
import { findTask, marking } from "./task-list.ts";
import { noticeUserEdits } from "./user-edits.ts";

/** Merges in the task's worktree and checks there, so that only a tree that has passed reaches the workspace. */
export async function merge(main: Site, site: Site): Promise<void> {
  const task = findTask(site, site.lane.id);
  if (!task)
    return site.record({ type: "lane_returned" }, { type: "task_set_aside", id: site.lane.id ?? "", title: "" });
  await noticeUserEdits(main);
  if (site.lane.base !== main.lane.tree) await catchUp(main, site);
  if (site.lane.stage !== "finished") return;
  if (site.lane.passedTree !== site.lane.tree && !(await stillPasses(site, task))) return;

  // The user may have saved one of the task's files while the checks ran; then the merge starts over.
  await noticeUserEdits(main);
  const paths = await workOf(site, site.lane.base);
  const saved = new Set((await main.workspace.changes(site.lane.base, main.lane.tree)).map(({ path }) => path));
  if (paths.some((path) => saved.has(path))) return;
  const { edits, events } = await marking(main, [task], true);
  const written = await edited(main, main.lane.tree, new Map([...takenFrom(site.lane.tree, paths), ...edits]), true);
  const isLast = openTasks(main.state).every(({ id }) => id === task.id);
  main.record(
    { type: "merged", task: task.id, results: site.lane.results },
    ...events,
    ...written.events,
    ...commitDue(main, [task]),
    ...(isLast ? [{ type: "claimed" } as const] : []),
  );
  await write(main);
  await commit(main);
}

/** Brings what has been merged since the task began into its worktree. A conflict goes back to its agent. */
async function catchUp(main: Site, site: Site): Promise<void> {
  const { workspace, lane } = site;
  const paths = await workOf(site, lane.base);
  const notes = paths.filter(isNotes);
  const work = await workspace.compose(
    lane.base,
    takenFrom(
      lane.tree,
      paths.filter((path) => !isNotes(path)),
    ),
  );
  const { tree: merged, conflicts } = await workspace.merge(lane.base, work, main.lane.tree);
  const target = notes.length > 0 ? await workspace.compose(merged, await joinedNotes(site, notes, merged)) : merged;
  const behind = (await workspace.changes(lane.tree, target)).map(({ path }) => path);
  const { events } = await edited(site, lane.tree, takenFrom(target, behind), false);

  const { tree: base, reference, accepted } = main.lane;
  const why = `Other tasks' work was merged into your files, and conflicts with yours in ${listed(conflicts)}. Resolve the conflict markers so that both work, then claim again.`;
  site.record(
    { type: "lane_rebased", base, reference, conflicts, accepted },
    ...events,
    ...(conflicts.length > 0 ? sendBack(why) : []),
  );
  await write(site);
}

/** Every task appends to the same notes, which is no conflict. */
async function joinedNotes(site: Site, paths: string[], merged: Tree): Promise<Edits> {
  const edits: Edits = new Map();
  for (const path of paths) {
    const linesIn = async (tree: Tree) => (await readFile(site, tree, path))?.toString().split(/(?<=\n)/) ?? [];
    const known = new Set(await linesIn(site.lane.base));
    const added = (await linesIn(site.lane.tree)).filter((line) => !known.has(line));
    edits.set(path, Buffer.from([...(await linesIn(merged)), ...added].join("")));
  }
  return edits;
}

async function stillPasses(site: Site, task: Task): Promise<boolean> {
  const results = await checkWorkspace(site);
  const own = results && (await checkOnce(site, task.checks));
  if (!results || !own) return false;
  const broken = new Set(newlyFailing(site.lane.accepted, results));
  if (broken.size === 0 && allPass(own)) return true;
  const failures = describeFailures([...results.filter(({ name }) => broken.has(name)), ...own]);
  site.record(
    ...sendBack(
      `Other tasks' work was merged into your files, and together they fail. Fix that, then claim again.\n${failures}`,
    ),
  );
  return false;
}

function sendBack(why: string): NewEvent[] {
  return [{ type: "lane_returned" }, { type: "note", text: why, tell: why }];
}

async function workOf({ workspace, lane, spec }: Site, since: Tree): Promise<string[]> {
  const isArtifact = artifactMatcher(lane);
  const paths = (await workspace.changes(since, lane.tree)).map(({ path }) => path);
  return paths.filter((path) => !isArtifact(path) && path !== spec.tasksFile);
}
