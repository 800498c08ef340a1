import { hash } from "node:crypto";
import { InputError } from "../../goal/errors.ts";
import type { Hold } from "../../goal/events.ts";
import { heldLane } from "../../goal/state.ts";
import { plain } from "../../goal/text.ts";
import type { Goal } from "../../library/goal.ts";
import type { ApprovalView } from "../model.ts";
import { diffView } from "./diff.ts";
import { taskRows } from "./evidence.ts";

/** The change that waits for approval, under an id that no other change has. */
export function shownHold(goal: Goal): { id: string; hold: Hold } | null {
  const hold = heldLane(goal.context.ledger.sync())?.hold;
  return hold ? { id: hash("sha256", JSON.stringify(hold)), hold } : null;
}

export function holdWithId(goal: Goal, id: string): Hold {
  const held = shownHold(goal);
  if (held?.id === id) return held.hold;
  throw new InputError("That change no longer waits for approval. Look at the goal again.");
}

export async function approvalView(goal: Goal, id: string): Promise<ApprovalView> {
  const plan = holdWithId(goal, id).kind === "plan" ? await goal.tasks() : null;
  const diff = await diffView(goal, { held: true });
  // Another change may have taken its place while the diff was read.
  holdWithId(goal, id);
  return { diff, tasks: taskRows(plan, []), openQuestions: plan?.openQuestions.map(plain) ?? [] };
}
