import { existsSync } from "node:fs";
import { interruptible } from "../cli/attend.ts";
import { InputError, messageOf } from "../goal/errors.ts";
import { isFinished, isLive } from "../goal/status.ts";
import { findGoal } from "../library/find.ts";
import type { Goal } from "../library/goal.ts";
import { hostedVia, interruptHosted, nextTurn, openTurnStart, verifyStop } from "../library/hosted.ts";
import { bind, readBinding, unbind } from "./binding.ts";
import { isInPlanMode, isUsersPrompt, missedInterrupt } from "./conversation.ts";
import type { HookCall, HookOutput } from "./protocol.ts";
import { promptReply, refusal, stopReply, userText } from "./replies.ts";

type Handler = (call: HookCall, goal: Goal, signal: AbortSignal) => Promise<HookOutput | null>;

const HANDLERS = new Map<string, Handler>([
  ["prompt", onPrompt],
  ["stop", onStop],
  ["interrupt", onInterrupt],
]);

/** Answers a hook in a conversation that has a goal, or is setting one. A host ends an interrupted hook by a signal. */
export async function respond(event: string, call: HookCall): Promise<HookOutput | null> {
  const handler = HANDLERS.get(event);
  if (!handler) throw new InputError(`there is no hook named "${event}". Run \`goal install ${call.host}\` again.`);
  const goal = boundGoal(call);
  try {
    return await interruptible(async (signal) => {
      if (call.typed !== null) return onCommand(call, call.typed, goal, signal);
      return goal && !isInPlanMode(call) ? handler(call, goal, signal) : null;
    });
  } finally {
    if (goal && isFinished(goal.status().status)) unbind(call.binding);
    goal?.close();
  }
}

/** The conversation's goal, unless that has ended or has been given to another agent. */
function boundGoal({ binding }: HookCall): Goal | null {
  if (!existsSync(binding)) return null;
  const { goal: id } = readBinding(binding);
  try {
    const goal = findGoal({ id });
    if (goal && hostedVia(goal)) return goal;
    goal?.close();
  } catch (error) {
    // It was pruned.
    if (!(error instanceof InputError)) throw error;
  }
  unbind(binding);
  return null;
}

async function onCommand(call: HookCall, typed: string, goal: Goal | null, signal: AbortSignal): Promise<HookOutput> {
  try {
    return await (await import("./command.ts")).obey(call, typed, goal, signal);
  } catch (error) {
    return refusal(error instanceof InputError ? error.message : `Goalpost failed: ${messageOf(error)}`);
  }
}

/** A message from the user sets an idle goal going, and only steers a turn that is under way. */
async function onPrompt(call: HookCall, goal: Goal, signal: AbortSignal): Promise<HookOutput | null> {
  const { status, running } = goal.status();
  if (!isUsersPrompt(call) || running) return null;
  const since = openTurnStart(goal);
  if (since === null) return isLive(status) ? promptReply(call, goal, await nextTurn(goal, signal)) : null;
  const interrupt = missedInterrupt(call, since);
  return interrupt && promptReply(call, goal, await interruptHosted(goal, interrupt.at, signal));
}

async function onStop(call: HookCall, goal: Goal, signal: AbortSignal): Promise<HookOutput | null> {
  if (!isLive(goal.status().status) && openTurnStart(goal) === null) return null;
  return stopReply(call, goal, await verifyStop(goal, finalMessage(call), signal));
}

async function onInterrupt(call: HookCall, goal: Goal, signal: AbortSignal): Promise<HookOutput | null> {
  if (!isLive(goal.status().status) && openTurnStart(goal) === null) return null;
  return { systemMessage: userText(call, await interruptHosted(goal, Date.now(), signal)) };
}

function finalMessage({ input, binding }: HookCall): string {
  const { last_assistant_message: last, prompt_response: all, stop_hook_active: wasSentBack } = input;
  if (typeof all !== "string") return typeof last === "string" ? last : "";
  const { goal, read } = readBinding(binding);
  bind(binding, { goal, read: all.length });
  return all.slice(wasSentBack ? read : 0);
}
