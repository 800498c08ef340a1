import { randomUUID } from "node:crypto";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { contentText } from "@earendil-works/pi-ai/utils/text";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { compact } from "./compact.ts";
import { type Conversation, callsOf, openConversation, toolResult, userMessage } from "./conversation.ts";
import { systemPrompt } from "./instructions.ts";
import { contextSize, type Llm } from "./llm.ts";
import { END_AFTER_REPEATS, Repeats, WARN_AFTER_REPEATS } from "./repeats.ts";
import type { Secrets } from "./secrets.ts";
import { openToolbox, type Toolbox } from "./tools/toolbox.ts";

const CUT_OFF = "Your reply was cut off at the output limit. Go on from where it stopped, briefly.";
const REPEATING =
  "\n\nYour last calls told you nothing new. Try something else, or end your turn and say what is in the way.";
const MAX_CUT_OFFS = 2;

/** Past this, a request costs more than summarising does, however large the model's window. */
const LARGEST_CONTEXT = 200_000;

export async function runTurn(turn: TurnRequest, llm: Llm, secrets: Secrets): Promise<TurnOutcome> {
  const conversation = openConversation(turn, secrets);
  if (!conversation) {
    return { kind: "failed", failure: { kind: "context", message: "The saved conversation is missing or damaged." } };
  }
  const steering: string[] = [];
  turn.onSteer((text) => steering.push(text));
  conversation.add(userMessage(turn.prompt));
  turn.emit({ type: "conversation", id: conversation.id });
  try {
    return await converse(conversation, steering, turn, llm, secrets);
  } finally {
    // Too late for this turn, but the next one will see it.
    if (steering.length > 0) {
      const reopened = openConversation({ ...turn, conversation: { id: conversation.id, fork: false } }, secrets);
      for (const text of steering) reopened?.add(userMessage(text));
    }
  }
}

async function converse(
  conversation: Conversation,
  steering: string[],
  turn: TurnRequest,
  llm: Llm,
  secrets: Secrets,
): Promise<TurnOutcome> {
  // About a seventh of a small window.
  const maxChars = Math.min(24_000, Math.floor(llm.contextWindow / 2));
  const toolbox = openToolbox({ turn, secrets, maxChars });
  const system = secrets.redact(systemPrompt(turn, maxChars));
  const context = { systemPrompt: system, tools: toolbox.declarations, messages: conversation.messages };
  const repeats = new Repeats();
  const orders = [turn.prompt];
  let room = Math.min(llm.contextWindow * 0.75, LARGEST_CONTEXT);
  let stepsSinceCompaction = 0;
  let pieces: string[] = [];

  while (!turn.signal.aborted) {
    for (const text of steering.splice(0)) {
      orders.push(text);
      conversation.add(userMessage(text));
    }
    const tokens = contextSize(context);
    if (tokens >= room && conversation.messages.length > 2) {
      const outcome = await compact(conversation, { orders, tokens: Math.min(tokens, llm.contextWindow) }, llm, turn);
      if (outcome) return outcome;
      // A prompt that nearly fills the window by itself must not be summarised after every step.
      room = Math.max(room, contextSize(context) * 1.25);
      stepsSinceCompaction = 0;
    }

    const answer = await llm.ask(context, turn, { conversationId: conversation.id });
    if (answer.kind === "failed" && answer.failure.kind === "context" && stepsSinceCompaction > 0) {
      // The window is smaller than was thought. With no step to save, the loop's fresh start is as good, and free.
      room = tokens * 0.75;
      stepsSinceCompaction = 0;
      continue;
    }
    if (answer.kind !== "reply") return answer;
    stepsSinceCompaction++;

    const { reply } = answer;
    for (const call of callsOf(reply)) call.id ||= randomUUID();
    conversation.add(reply);
    const text = secrets.redact(contentText(reply.content));
    if (text.trim()) turn.emit({ type: "text", text });

    if (callsOf(reply).length > 0) {
      pieces = [];
      if (await answerCalls(reply, conversation, toolbox, repeats, turn)) continue;
      turn.emit({ type: "warning", text: "The model kept repeating itself, so its turn was ended." });
      return { kind: "finished", message: "" };
    }
    pieces.push(text);
    if (reply.stopReason === "length" && pieces.length <= MAX_CUT_OFFS) conversation.add(userMessage(CUT_OFF));
    else if (steering.length > 0) pieces = [];
    else return { kind: "finished", message: pieces.join("\n") };
  }
  return { kind: "stopped" };
}

/** Runs a reply's calls in order. False when the model is going round in circles. */
async function answerCalls(
  reply: AssistantMessage,
  conversation: Conversation,
  toolbox: Toolbox,
  repeats: Repeats,
  turn: TurnRequest,
): Promise<boolean> {
  const calls = callsOf(reply);
  let repeated = 0;
  for (const call of calls) {
    if (turn.signal.aborted) return true;
    const last = call === calls.at(-1);
    const result = await toolbox.call(call, last && reply.stopReason === "length");
    repeats.note(call, result);
    if (last) repeated = repeats.endStep();
    const warning = repeated >= WARN_AFTER_REPEATS ? REPEATING : "";
    conversation.add(toolResult(call, result.text + warning, result.failed));
  }
  return repeated < END_AFTER_REPEATS;
}
