import { looksLikeGoalFile } from "../cli/arguments.ts";
import { settingsOf } from "../cli/flags.ts";
import { InputError } from "../goal/errors.ts";
import type { Goal } from "../library/goal.ts";
import { createHosted, nextTurn, pickUp, requireFinished } from "../library/hosted.ts";
import { parsed } from "../tui/arguments.ts";
import { bind } from "./binding.ts";
import { isInPlanMode } from "./conversation.ts";
import { commandIn, type HookCall, type HookOutput } from "./protocol.ts";
import { promptReply, refusal, userText } from "./replies.ts";

/** Typed from habit, these must not become objectives. */
const FOR_A_TERMINAL = /^(pause|stop|clear|cancel|approve|reject|edit|undo|log|report|diff|list)$/i;

/** Does what the user typed after the goal command. `goal` is the conversation's unfinished one. */
export async function obey(call: HookCall, typed: string, goal: Goal | null, signal: AbortSignal): Promise<HookOutput> {
  const command = commandIn(call.host);
  if (FOR_A_TERMINAL.test(typed)) {
    return refusal("The goal's controls work only in a terminal outside the agent. `goal --help` lists them.");
  }
  if (/^(help|--help|status|resume|)$/i.test(typed) && (!goal || /help/i.test(typed))) {
    return refusal(
      `${goal ? "" : "This conversation has no goal. "}Set one with ${command} OBJECTIVE --check "COMMAND", or ${command} GOAL.md. The other flags are --protect, --pause-on, --max-turns, --max-time and --no-commit.`,
    );
  }
  if (goal && /^status$/i.test(typed))
    return refusal(userText(call, { status: goal.status(), prompt: null, notes: [] }));
  if (isInPlanMode(call)) return refusal("A goal needs to change files. Leave plan mode first.");
  if (!goal) return start(call, typed, signal);
  if (!/^(resume)?$/i.test(typed)) requireFinished(goal);
  pickUp(goal);
  return promptReply(call, goal, await nextTurn(goal, signal));
}

async function start(call: HookCall, typed: string, signal: AbortSignal): Promise<HookOutput> {
  const { host, input } = call;
  const command = parsed("run", typed);
  const { plan, detach, promptFile } = command.opts();
  if (plan || detach)
    throw new InputError(`${plan ? "--plan" : "--detach"} works only in a terminal, with \`goal run\`.`);
  const [text] = command.args;
  const goal = await createHosted({
    ...settingsOf(command),
    ...(looksLikeGoalFile(text) ? { file: text.replace(/^@/, "") } : { objective: text, file: promptFile }),
    dir: input.cwd,
    host: { kind: "host", name: host, conversation: input.session_id, via: "hook" },
  });
  try {
    bind(call.binding, { goal: goal.id, read: 0 });
    return promptReply(call, goal, await nextTurn(goal, signal));
  } finally {
    goal.close();
  }
}
