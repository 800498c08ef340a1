import type { NewEvent } from "../goal/events.ts";
import type { Task } from "../goal/records.ts";
import { without } from "../goal/reduce-turn.ts";
import { headline, listed } from "../goal/text.ts";
import { describeResult } from "../prompts/results.ts";
import { isBookkeeping } from "./paths.ts";
import type { Site } from "./site.ts";

const SUBJECT_LENGTH = 72;

/** Asks for the agent's pending work to be committed, under the name of the tasks that it closes. */
export function commitDue(
  site: Site,
  closed: Task[],
  paths = committable(site),
  results = site.lane.results,
): NewEvent[] {
  const { state, repository } = site;
  if (!repository || !state.spec.commit || (paths.length === 0 && closed.length === 0)) return [];
  const work = paths.filter((path) => !isBookkeeping(state, path));
  const goal = headline(state.spec.objective, SUBJECT_LENGTH);
  const subject =
    closed.length > 0
      ? closed.map(taskName).join("; ")
      : `Change ${listed(work.length > 0 ? work : paths, 2)}: ${goal}`;
  const body = [
    `Goal: ${goal}`,
    ...(paths.length > 0 ? [`Files: ${listed(paths, 20)}`] : []),
    ...results.map((result) => `Check: ${headline(describeResult(result), 200)}`),
  ];
  const trailers = `Goalpost-Goal: ${state.id}\nGoalpost-Turn: ${state.lastTurn}`;
  const length = closed.length > 0 ? 200 : SUBJECT_LENGTH;
  return [{ type: "commit_due", message: `${headline(subject, length)}\n\n${body.join("\n")}\n\n${trailers}\n` }];
}

/** An id that the list gave is part of a task's name; one made from the title is not. */
function taskName({ id, title }: Task): string {
  const words = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return words(title).startsWith(words(id).slice(0, 12)) ? title : `${id}: ${title}`;
}

/** A file that also holds the user's edits stays uncommitted. */
export function committable({ lane }: Site): string[] {
  return without(lane.pending, lane.userPaths);
}

export async function commit(site: Site): Promise<void> {
  const { repository, lane } = site;
  const message = lane.commitDue;
  if (message === null) return;
  const paths = committable(site);
  const branch = await repository?.branch();
  if (branch !== lane.branch) {
    const why = `The branch is now ${branch ?? "detached"}, not ${lane.branch ?? "detached"}, so commits have stopped.`;
    return site.record({ type: "commit_failed", why });
  }
  const outcome = repository && paths.length > 0 ? await repository.commit(paths, message) : null;
  if (outcome?.kind === "failed") return site.record({ type: "commit_failed", why: outcome.why });
  const id = outcome?.kind === "committed" ? outcome.id : null;
  site.record({ type: "committed", id, subject: headline(message, 200), paths });
}
