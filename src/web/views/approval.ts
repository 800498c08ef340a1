import { plain } from "../../goal/text.ts";
import type { Goal } from "../../library/goal.ts";
import { changeWithId } from "../../library/held.ts";
import type { ApprovalView } from "../model.ts";
import { diffView } from "./diff.ts";
import { taskRows } from "./evidence.ts";

export async function approvalView(goal: Goal, id: string): Promise<ApprovalView> {
  const plan = changeWithId(goal, id).kind === "plan" ? await goal.tasks() : null;
  const diff = await diffView(goal, { held: true });
  // Another change may have taken its place while the diff was read.
  changeWithId(goal, id);
  return { diff, tasks: taskRows(plan, []), openQuestions: plan?.openQuestions.map(plain) ?? [] };
}
