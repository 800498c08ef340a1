import { defaultTurns } from "../goal/budget.ts";
import { InputError } from "../goal/errors.ts";
import type { NewEvent } from "../goal/events.ts";
import type { OpenTurn } from "../goal/lane.ts";
import type { Task } from "../goal/records.ts";
import type { GoalState } from "../goal/state.ts";
import { listed, plural } from "../goal/text.ts";
import { statusLines } from "../tasks/status-lines.ts";
import { readFile } from "./files.ts";
import type { Site } from "./site.ts";
import { tasksIn } from "./task-list.ts";

/** Planning goes from a draft, through the agent's own hunt for loopholes, to the user's confirmation. */
export async function judgePlanning(site: Site, turn: OpenTurn): Promise<void> {
  const { state } = site;
  const file = site.spec.tasksFile ?? "";
  const judged = (progress: boolean): NewEvent => ({ type: "turn_judged", progress, accepted: false, failure: null });
  const audited = state.plan === "auditing" && turn.ending.kind === "finished";
  if (!audited && !(await saysPlanned(site, turn, file))) return site.record(judged(turn.newTree));

  const tasks = await usableTasks(site, file);
  if (typeof tasks === "string") {
    const text = `The plan cannot be used yet. ${tasks}`;
    return site.record(judged(turn.newTree), { type: "note", text, tell: text });
  }
  if (!audited && state.turns < state.spec.budget.turns) {
    return site.record(judged(true), { type: "plan_advanced", stage: "auditing" });
  }
  const events: NewEvent[] = [judged(true), { type: "tasks_read", tasks }];
  if (!audited)
    events.push({ type: "note", text: "No turn was left for the agent to look for loopholes in its plan." });
  if (state.spec.planning?.confirmed) return site.record(...events, planConfirmed({ ...state, tasks }));

  const { base: from, tree: to, pending: paths } = site.lane;
  const why = `The plan is ready for you to confirm: ${plural(tasks.length, "task")} in ${file}.`;
  site.record(
    ...events,
    { type: "plan_advanced", stage: "ready" },
    { type: "held", hold: { kind: "plan", why, from, to, paths } },
  );
}

export function planConfirmed({ spec, turns, tasks }: GoalState): NewEvent {
  const open = tasks?.filter(({ done }) => !done).length ?? 0;
  const budget = { ...spec.budget, turns: spec.planning?.turnsAfter ?? turns + defaultTurns(open) };
  return { type: "plan_advanced", stage: "confirmed", budget };
}

async function saysPlanned(site: Site, { signal, ending }: OpenTurn, file: string): Promise<boolean> {
  if (signal) return signal.kind === "claim";
  const inMessage = ending.kind === "finished" && statusLines(Buffer.from(ending.message)).planningComplete > 0;
  // A line that an earlier plan left there says nothing until the plan has been worked on.
  const plan = site.lane.pending.includes(file) ? await readFile(site, site.lane.tree, file) : null;
  return inMessage || (plan !== null && statusLines(plan).planningComplete > 0);
}

/** The plan's tasks, or what is wrong with them. */
async function usableTasks(site: Site, file: string): Promise<Task[] | string> {
  try {
    const tasks = await tasksIn(site, site.lane.tree, file);
    const unchecked = tasks.filter(({ checks }) => checks.length === 0).map(({ id }) => id);
    const nothingElseJudges = site.spec.checks.length === 0 && site.spec.reviewer === null;
    return nothingElseJudges && unchecked.length > 0 ? `These tasks need a Check line: ${listed(unchecked)}.` : tasks;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
