import { InputError } from "../goal/errors.ts";
import type { NewEvent } from "../goal/events.ts";
import type { Tree } from "../goal/records.ts";
import { isPlanning } from "../goal/state.ts";
import { isFinished, isLive } from "../goal/status.ts";
import { listed } from "../goal/text.ts";
import { edited, overwritten, takenFrom, write } from "../loop/files.ts";
import type { Site } from "../loop/site.ts";
import { tasksIn } from "../loop/task-list.ts";
import { noticeUserEdits } from "../loop/user-edits.ts";
import type { Context } from "./context.ts";
import { pause } from "./controls.ts";
import { turnStart } from "./diff.ts";
import { requireUser } from "./guards.ts";
import { holdingSite, tidyUp } from "./holding.ts";
import { requireFreeFolder } from "./placement.ts";

export async function undo(context: Context, turn: number | undefined): Promise<string> {
  requireUser(context, "undo a turn");
  const { ledger } = context;
  if (turn !== undefined) turnStart(ledger, turn);
  return withQuietFiles(context, async (site) => {
    const [latest] = ledger.events({ types: ["undone", "turn_started"], limit: 1, newest: true });
    if (turn === undefined && latest?.type === "undone") {
      const paths = await putBack(site, latest.replaced, latest.paths, null);
      return `Took back the last undo: ${listed(paths) || "no file differed"}.`;
    }
    const start = turnStart(ledger, turn ?? lastTurnWithWork(context));
    const worktree = site.state.lanes.find(({ id, stage }) => id === start.lane && stage !== "merged");
    if (worktree)
      throw new InputError(
        `Turn ${start.number} is not merged, so it changed no file here. Its work is in ${worktree.dir}.`,
      );
    // Files that only the user has touched since are not the turn's to take back.
    const since = ledger.events({ types: ["turn_settled", "writing"], after: start.seq }).filter(({ lane }) => !lane);
    const touched = since.flatMap(({ paths }) => paths);
    // A parallel task's turn began on its worktree's files. The workspace's are those that the next merge replaced.
    const before = (start.lane && since.find((event) => event.type === "writing")?.replaces) || start.before;
    const replaced = site.lane.tree;
    const paths = await putBack(site, before, touched, start.number);
    if (paths.length === 0) return `The files are already as they were before turn ${start.number}.`;
    return `${overwritten(`Put back as before turn ${start.number}`, replaced, paths)}\nA second \`goal undo\` does the same.`;
  });
}

export async function restore(context: Context, snapshot: string, wanted: string[]): Promise<string> {
  requireUser(context, "restore files");
  const { ledger } = context;
  const known = [...ledger.events({ types: ["writing"] }), ...ledger.sync().main.userWorkChanged].findLast(
    ({ replaces }) => snapshot.length >= 6 && replaces.startsWith(snapshot),
  );
  if (!known)
    throw new InputError(
      `This goal overwrote nothing under the snapshot ${snapshot}. \`goal log\` shows each, with its command.`,
    );
  const unknown = wanted.filter((path) => !known.paths.includes(path));
  if (unknown.length > 0)
    throw new InputError(`That snapshot was taken for ${listed(known.paths)}, not for ${listed(unknown)}.`);

  return withQuietFiles(context, async (site) => {
    const paths = wanted.length > 0 ? wanted : known.paths;
    const { tree } = site.lane;
    // Recorded only so that this too can be brought back. The files then count as the user's own edits.
    site.record({ type: "writing", tree, paths, replaces: tree, commit: false }, { type: "written" });
    await site.workspace.restore(known.replaces, paths);
    await noticeUserEdits(site);
    return overwritten("Restored", tree, paths);
  });
}

async function withQuietFiles(context: Context, work: (site: Site) => Promise<string>): Promise<string> {
  const { standing, main } = context.ledger.sync();
  if (isLive(standing.status)) await pause(context);
  // A later goal may be at work on the same files.
  if (isFinished(standing.status)) requireFreeFolder(context.store, main.dir, false);
  return holdingSite(context, {}, async (site) => {
    await tidyUp(site);
    return work(site);
  });
}

function lastTurnWithWork({ ledger }: Context): number {
  const turn = ledger.events({ types: ["turn_settled"] }).findLast(({ paths }) => paths.length > 0)?.turn;
  if (turn === undefined) throw new InputError("No turn has changed a file, so there is nothing to undo.");
  return turn;
}

/** Returns the paths that differed. */
async function putBack(site: Site, tree: Tree, among: string[], to: number | null): Promise<string[]> {
  const { lane, workspace, spec } = site;
  const candidates = new Set(among);
  const paths = (await workspace.changes(tree, lane.tree))
    .map(({ path }) => path)
    .filter((path) => candidates.has(path));
  if (paths.length === 0) return [];
  const written = await edited(site, lane.tree, takenFrom(tree, paths), true);
  const events: NewEvent[] = [{ type: "undone", to, replaced: lane.tree, paths }, ...written.events];
  if (spec.tasksFile !== null && paths.includes(spec.tasksFile) && !isPlanning(site.state)) {
    events.push({ type: "tasks_read", tasks: await tasksIn(site, written.tree, spec.tasksFile) });
  }
  const tell = to === null ? `The user brought back ${listed(paths)}.` : `The user undid your work from turn ${to} on.`;
  site.record(...events, { type: "note", text: null, tell });
  await write(site);
  return paths;
}
