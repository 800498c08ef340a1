import { hash } from "node:crypto";
import { InputError } from "../goal/errors.ts";
import type { Hold } from "../goal/events.ts";
import { heldLane } from "../goal/state.ts";
import type { Goal } from "./goal.ts";

/** The change that waited for approval when the goal's status was last read. */
export function heldChange({ context }: Goal): Hold | null {
  return heldLane(context.ledger.state)?.hold ?? null;
}

/** An id that no other change has. */
export function idOfChange(hold: Hold): string {
  return hash("sha256", JSON.stringify(hold));
}

export function changeWithId(goal: Goal, id: string): Hold {
  goal.context.ledger.sync();
  const hold = heldChange(goal);
  if (hold && idOfChange(hold) === id) return hold;
  throw new InputError("That change no longer waits for approval. Look at the goal again.");
}
