import type { Env } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import type { NewEvent } from "../goal/events.ts";
import type { GoalState } from "../goal/state.ts";
import { isFinished } from "../goal/status.ts";
import { inheritedVariable } from "../process/ancestors.ts";
import { Store } from "../store/store.ts";
import type { Context } from "./context.ts";
import { isHostsShell } from "./hosted-shell.ts";

/** Refuses a call from an agent's turn, or from a check, of any goal in this store. */
export function requireUser({ store, env }: Pick<Context, "store" | "env">, what: string): void {
  const ids = new Set([env.GOAL_ID, inheritedVariable("GOAL_ID", {})]);
  if ([...ids].some((id) => id && store.withIdPrefix(id).length > 0)) {
    throw new InputError(`Only the user can ${what}, and this call comes from inside a turn.`);
  }
  if (isHostsShell(store, env)) {
    throw new InputError(
      `Only the user can ${what}, and this call comes from the agent that works on a goal. Use a terminal outside it.`,
    );
  }
}

/** `requireUser`, for a caller that has no goal open. */
export function requireUserIn(env: Env, what: string): void {
  const store = Store.existing(env);
  try {
    if (store) requireUser({ store, env }, what);
  } finally {
    store?.close();
  }
}

export function requireUnfinished({ id, standing }: Pick<GoalState, "id" | "standing">): void {
  if (!isFinished(standing.status)) return;
  const how = standing.status === "complete" ? "is complete" : "was cleared";
  throw new InputError(`Goal ${id} ${how}. \`goal run\` starts another.`);
}

/** Appends a user's control, unless the goal has ended in the meantime. */
export function control(context: Context, what: string, choose: (state: GoalState) => NewEvent[]): void {
  requireUser(context, what);
  context.ledger.update((state) => {
    requireUnfinished(state);
    return choose(state);
  });
}
