import * as z from "zod";
import { InputError } from "../goal/errors.ts";
import type { Goal } from "../library/goal.ts";
import { changeWithId } from "../library/held.ts";

const limit = z.string().optional();
const Action = z.discriminatedUnion("do", [
  z.strictObject({ do: z.literal("pause") }),
  z.strictObject({
    do: z.literal("resume"),
    budget: z.strictObject({ turns: limit, tokens: limit, time: limit, cost: limit }).optional(),
  }),
  z.strictObject({ do: z.literal("say"), text: z.string() }),
  z.strictObject({ do: z.literal("approve"), approval: z.string() }),
  z.strictObject({ do: z.literal("reject"), approval: z.string(), why: z.string().optional() }),
]);

/** Does what the user asked for, and says what came of it. */
export async function act(goal: Goal, body: unknown, signal: AbortSignal): Promise<string> {
  const { data: action, error } = Action.safeParse(body);
  if (error) throw new InputError(`That is not an action. ${z.prettifyError(error)}`);
  switch (action.do) {
    case "pause":
      await goal.pause();
      return "Paused.";
    case "resume":
      await goal.resume({ budget: action.budget, detach: true });
      return "Resumed, in the background.";
    case "say":
      await goal.say(action.text);
      return goal.status().running ? "Sent." : "Saved. The agent hears it when the goal goes on.";
    case "approve":
      await goal.approve({ shown: changeWithId(goal, action.approval), detach: true, signal });
      return "Approved. The goal goes on.";
    case "reject":
      await goal.reject(action.why, { shown: changeWithId(goal, action.approval), detach: true, signal });
      return "Rejected. The goal goes on.";
  }
}
