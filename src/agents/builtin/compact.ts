import type { Message } from "@earendil-works/pi-ai";
import { contentText } from "@earendil-works/pi-ai/utils/text";
import { clipMiddle } from "../../goal/text.ts";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { type Conversation, callsOf, userMessage } from "./conversation.ts";
import type { Llm } from "./llm.ts";

const SUMMARISE = `Above is the record of your work so far. It is about to be dropped to free your context.
Write the notes that you need to carry on: what is done, which files matter, what was tried and failed, what the user asked for, and what comes next. Be brief and exact.`;

/**
 * Replaces a full conversation with the model's notes on it, its last step, and this turn's `orders` word for word.
 * `tokens` is a size that did not fit. Returns an outcome only if the turn cannot go on.
 */
export async function compact(
  conversation: Conversation,
  { orders, tokens }: { orders: string[]; tokens: number },
  llm: Llm,
  turn: TurnRequest,
): Promise<TurnOutcome | null> {
  const { messages, id } = conversation;
  // A token is three or four characters, so a record this long takes under half of the room.
  const record = clipMiddle(
    messages.map((message) => clipMiddle(describe(message), 6000)).join("\n\n"),
    Math.floor(tokens * 1.5),
  );
  const request = { messages: [userMessage(`${record}\n\n${SUMMARISE}`)] };
  const answer = await llm.ask(request, turn, { conversationId: id, aggregate: true });
  if (answer.kind !== "reply") return answer;

  const notes = clipMiddle(contentText(answer.reply.content), Math.floor(tokens / 2));
  const lastStep = messages.slice(messages.findLastIndex((message) => message.role === "assistant"));
  const recent = clipMiddle(
    lastStep
      .filter((message) => message.role !== "user")
      .map(describe)
      .join("\n\n"),
    Math.floor(tokens / 3),
  );
  const handover = `Your context was full and has been cleared. Your notes:\n${notes}\n\nYour last step:\n${recent}`;
  conversation.replace([userMessage([handover, "Carry on with this:", ...orders].join("\n\n"))]);
  turn.emit({ type: "warning", text: "The context was full, so the conversation was summarised." });
  return null;
}

function describe(message: Message): string {
  const calls = callsOf(message).map((call) => `\n${call.name} ${JSON.stringify(call.arguments)}`);
  return `[${message.role}] ${contentText(message.content)}${calls.join("")}`;
}
