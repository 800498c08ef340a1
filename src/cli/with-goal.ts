import type { Command } from "commander";
import { openGoal } from "../library/find.ts";
import type { Goal } from "../library/goal.ts";
import type { Action } from "./program.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: most actions have no exit code to give
type GoalAction = (goal: Goal, command: Command) => number | void | Promise<number | void>;

/** An action on the goal that `--id` names, or on the folder's. */
export function withGoal(purpose: "look" | "control", action: GoalAction): Action {
  return async (command) => {
    const goal = openGoal({ id: command.opts().id, toControl: purpose === "control" });
    try {
      return (await action(goal, command)) ?? undefined;
    } finally {
      goal.close();
    }
  };
}
