import type { NewEvent } from "../goal/events.ts";
import type { Task } from "../goal/records.ts";
import { without } from "../goal/reduce-turn.ts";
import { headline, listed } from "../goal/text.ts";
import { describeResult } from "../prompts/results.ts";
import { isBookkeeping } from "./paths.ts";
import type { Site } from "./site.ts";

const SUBJECT_LENGTH = 72;

/** Asks for the agent's pending work to be committed, under the name of the tasks that it closes. */
export function commitDue(site: Site, closed: Task[]): NewEvent[] {
  const isDue = site.repository && site.spec.commit && (closed.length > 0 || committable(site).length > 0);
  return isDue ? [{ type: "commit_due", tasks: closed.map(taskName) }] : [];
}

export async function commit(site: Site): Promise<void> {
  const { repository, lane } = site;
  if (lane.commitDue === null) return;
  const branch = await repository?.branch();
  if (branch !== lane.branch) {
    const why = `The branch is now ${branch ?? "detached"}, not ${lane.branch ?? "detached"}, so commits have stopped.`;
    site.record({ type: "commit_failed", why });
    return;
  }
  await commitPaths(site, committable(site), await messageFor(site, lane.commitDue));
}

export async function commitPaths(site: Site, paths: string[], message: string): Promise<void> {
  const outcome = paths.length > 0 ? await site.repository?.commit(paths, message) : null;
  const id = outcome?.kind === "committed" ? outcome.id : null;
  if (outcome?.kind === "failed") site.record({ type: "commit_failed", why: outcome.why });
  else site.record({ type: "committed", id, subject: headline(message, 200), paths });
}

/** A file that also holds the user's edits stays uncommitted. */
export function committable({ lane }: Site): string[] {
  return without(lane.pending, lane.userPaths);
}

async function messageFor(site: Site, tasks: string[]): Promise<string> {
  const { state, lane, workspace } = site;
  const differing = new Set(
    (await workspace.changes(lane.committedTree || lane.base, lane.tree)).map(({ path }) => path),
  );
  const paths = committable(site).filter((path) => differing.has(path));
  const work = paths.filter((path) => !isBookkeeping(state, path));
  const goal = headline(state.spec.objective, SUBJECT_LENGTH);
  const changed = listed(work.length > 0 ? work : paths, 2) || "files back";
  const subject =
    tasks.length > 0 ? headline(tasks.join("; "), 200) : headline(`Change ${changed}: ${goal}`, SUBJECT_LENGTH);
  const body = [`Goal: ${goal}`, ...lane.results.map((result) => `Check: ${headline(describeResult(result), 200)}`)];
  return `${subject}\n\n${body.join("\n")}\n\nGoalpost-Goal: ${state.id}\nGoalpost-Turn: ${state.lastTurn}\n`;
}

/** An id that the list gave is part of a task's name; one made from the title is not. */
function taskName({ id, title }: Task): string {
  return /-[\da-f]{6}(-\d+)?$/.test(id) || title.startsWith(`${id} `) || title.startsWith(`${id}:`)
    ? title
    : `${id}: ${title}`;
}
