import { randomUUID } from "node:crypto";
import { appendFileSync, constants, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Message, ToolCall, ToolResultMessage, UserMessage } from "@earendil-works/pi-ai";
import type { TurnRequest } from "../agent.ts";
import { supportFile } from "../support-file.ts";
import type { Secrets } from "./secrets.ts";
import { withFile } from "./tools/places.ts";

/** Messages, each on disk by the time that `add` returns: one line of JSON apiece. */
export interface Conversation {
  readonly id: string;
  readonly messages: Message[];
  add(message: Message): void;
  replace(messages: Message[]): void;
}

const INTERRUPTED = "Interrupted: this call may not have run, or may have run only in part.";

/** Null when the conversation to go on with is lost. */
export function openConversation(turn: TurnRequest, secrets: Secrets): Conversation | null {
  const { conversation } = turn;
  const nameOf = (id: string) => `builtin-${encodeURIComponent(id)}.jsonl`;
  const fileOf = (id: string) => join(realpathSync(turn.stateDir), nameOf(id));
  const saved = conversation ? load(fileOf(conversation.id)) : { messages: [], torn: false };
  if (!saved) return null;
  const id = conversation && !conversation.fork ? conversation.id : randomUUID();
  const { messages } = saved;
  const line = (message: Message) => `${secrets.redact(JSON.stringify(message))}\n`;

  function add(message: Message) {
    const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT;
    const text = line(message);
    withFile(fileOf(id), flags, (file) => appendFileSync(file, text), 0o600);
    // The model gets what was saved, so a key in a check's output stops here, and a restart sends the same prefix.
    messages.push(JSON.parse(text));
  }

  function replace(next: Message[]) {
    supportFile(turn, nameOf(id), next.map(line).join(""));
    messages.splice(0, messages.length, ...next);
  }

  if (saved.torn || id !== conversation?.id) replace(messages);
  for (const call of unanswered(messages)) add(toolResult(call, INTERRUPTED, true));
  return { id, messages, add, replace };
}

export function userMessage(text: string): UserMessage {
  return { role: "user", content: text, timestamp: Date.now() };
}

export function toolResult(call: ToolCall, text: string, isError: boolean): ToolResultMessage {
  const content = [{ type: "text" as const, text }];
  return { role: "toolResult", toolCallId: call.id, toolName: call.name, content, isError, timestamp: Date.now() };
}

export function callsOf(message: Message | undefined): ToolCall[] {
  return message?.role === "assistant" ? message.content.filter((part) => part.type === "toolCall") : [];
}

/** Calls are answered in order, so those that a kill left open are the last of the last reply's. */
function unanswered(messages: Message[]): ToolCall[] {
  const last = messages.findLastIndex((message) => message.role !== "toolResult");
  return callsOf(messages[last]).slice(messages.length - 1 - last);
}

function load(path: string): { messages: Message[]; torn: boolean } | null {
  try {
    const lines = withFile(path, constants.O_RDONLY, (file) => readFileSync(file, "utf8")).split("\n");
    const torn = lines.pop() !== "";
    const messages: Message[] = lines.map((line) => JSON.parse(line));
    return messages.every((message) => message.role && "content" in message) ? { messages, torn } : null;
  } catch {
    // Missing or damaged, it is lost all the same, and the loop goes on in a fresh context.
    return null;
  }
}
