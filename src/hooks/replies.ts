import { clipMiddle, plain } from "../goal/text.ts";
import type { Goal } from "../library/goal.ts";
import { canPickUp, type Handover, handOutPrompt } from "../library/hosted.ts";
import { handoverText } from "../views/handover.ts";
import { commandIn, type HookCall, type HookOutput, SENT_BACK } from "./protocol.ts";

/** Claude Code shows the model at most 10,000 characters of a hook's output. */
const LONGEST_PROMPT = 9000;

/** Keeps the user's prompt from the model, and shows them this instead. */
export function refusal(text: string): HookOutput {
  return { decision: "block", reason: plain(text) };
}

/** The answer to a prompt. One that is only the goal command has nothing for the model once the goal has stopped. */
export function promptReply(call: HookCall, goal: Goal, handover: Handover): HookOutput {
  const told = userText(call, handover);
  if (handover.prompt === null) return call.typed === null ? { systemMessage: told } : refusal(told);
  const additionalContext = fitted(goal, handover.prompt);
  return { systemMessage: told, hookSpecificOutput: { hookEventName: call.input.hook_event_name, additionalContext } };
}

export function stopReply(call: HookCall, goal: Goal, handover: Handover): HookOutput {
  const systemMessage = userText(call, handover);
  if (handover.prompt === null) return { systemMessage };
  return { decision: "block", reason: `${SENT_BACK}\n\n${fitted(goal, handover.prompt)}`, systemMessage };
}

export function userText({ host }: HookCall, handover: Handover): string {
  return handoverText(handover, canPickUp(handover.status) ? commandIn(host) : null);
}

function fitted(goal: Goal, prompt: string): string {
  if (prompt.length <= LONGEST_PROMPT) return prompt;
  const path = handOutPrompt(goal, prompt);
  return `First read the whole of these instructions in ${path}\n\n${clipMiddle(prompt, LONGEST_PROMPT)}`;
}
