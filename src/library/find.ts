import { InputError } from "../goal/errors.ts";
import { isFinished } from "../goal/status.ts";
import { listed } from "../goal/text.ts";
import { type GoalRow, Store } from "../store/store.ts";
import { type Place, settled } from "./context.ts";
import { Goal } from "./goal.ts";
import { type GoalStatus, statusOf } from "./status.ts";

export interface GoalQuery extends Place {
  /** An id, or the start of one. Without it, the folder's latest goal. */
  id?: string;
  /** For a control: prefer the folder's unfinished goal, and refuse to guess between several. */
  toControl?: boolean;
}

/** Null when the folder has no goal. */
export function findGoal(query: GoalQuery = {}): Goal | null {
  const { dir, env, clock } = settled(query);
  const store = Store.existing(env, clock.now);
  try {
    const row = query.id === undefined ? ofFolder(store?.near(dir) ?? [], query) : withId(store, query.id);
    if (store && row) return Goal.stored(store, row, { env, clock });
  } catch (error) {
    store?.close();
    throw error;
  }
  store?.close();
  return null;
}

export function openGoal(query: GoalQuery = {}): Goal {
  const goal = findGoal(query);
  if (goal) return goal;
  // The sandbox hides the store.
  if ((query.env ?? process.env).GOAL_ID)
    throw new InputError("The goal is the user's, and out of reach from inside a turn.");
  throw new InputError('This folder has no goal. `goal run "OBJECTIVE"` starts one, and `goal list` shows all.');
}

/** Every goal in the store, newest first. */
export function listGoals(place: Place = {}): GoalStatus[] {
  const store = Store.existing(place.env ?? process.env);
  try {
    return store?.all().map((row) => statusOf(store.open(row))) ?? [];
  } finally {
    store?.close();
  }
}

function ofFolder(rows: GoalRow[], { toControl }: GoalQuery): GoalRow | undefined {
  const unfinished = toControl ? rows.filter(({ status }) => !isFinished(status)) : [];
  if (unfinished.length < 2) return unfinished[0] ?? rows[0];
  throw new InputError(
    `This folder has several unfinished goals: ${listed(unfinished.map(({ id }) => id))}. Choose with --id.`,
  );
}

function withId(store: Store | null, id: string): GoalRow {
  const [row, ...others] = (id.trim() && store?.withIdPrefix(id.trim().toLowerCase())) || [];
  if (!row) throw new InputError(`No goal has the id ${JSON.stringify(id)}. \`goal list\` shows all.`);
  if (others.length > 0)
    throw new InputError(`Several ids start with ${id}: ${listed([row, ...others].map(({ id }) => id))}.`);
  return row;
}
