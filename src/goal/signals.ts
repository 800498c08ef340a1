import { InputError } from "./errors.ts";
import type { Signal } from "./events.ts";
import { parseDurationMs } from "./input/quantities.ts";
import { clip } from "./text.ts";

const LONGEST_QUESTION = 2000;
const TAG_NAMES = "promise|ask|wait|verdict|reopen";
const OPENING_TAG = new RegExp(`^ {0,3}<(${TAG_NAMES})>`, "i");
const TAG_LINE = new RegExp(`^([ \\t]*)(<(?:${TAG_NAMES})>.*?)[ \\t]*$`, "gim");
const LONGEST_TAG_IN_LINES = 20;

export interface Tag {
  name: string;
  value: string;
}

/** The tags that stand on lines of their own, outside code fences. */
export function readTags(message: string): Tag[] {
  const tags: Tag[] = [];
  const lines = message.split(/\r?\n/);
  let fence: string | null = null;
  for (const [index, line] of lines.entries()) {
    const [, mark, info] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (mark && fence === null) fence = mark;
    else if (mark && fence && mark.startsWith(fence) && !info?.trim()) fence = null;

    const name = fence === null && OPENING_TAG.exec(line)?.[1]?.toLowerCase();
    if (!name) continue;
    const text = lines.slice(index, index + LONGEST_TAG_IN_LINES).join("\n");
    const [, value, restOfLine] = new RegExp(`^ *<${name}>([^]*?)</${name}>(.*)`, "i").exec(text) ?? [];
    if (value?.trim() && !restOfLine?.trim()) tags.push({ name, value: value.trim() });
  }
  return tags;
}

/** Quotes the lines that would read as tags, so that an echo of this text is no signal. */
export function defuseTags(text: string): string {
  return text.replace(TAG_LINE, "$1`$2`");
}

/** The signal in an agent's final message. A question or a wait outranks a claim, which it contradicts. */
export function readSignal(message: string, completionPromise: string): Signal | null {
  const signals = readTags(message).flatMap((tag) => signalOf(tag, completionPromise) ?? []);
  const last = (kind: Signal["kind"]) => signals.findLast((signal) => signal.kind === kind);
  return last("ask") ?? last("wait") ?? last("claim") ?? null;
}

export function askSignal(question: string): Signal {
  return { kind: "ask", question: clip(question.trim(), LONGEST_QUESTION) };
}

/** Null when the text is not a duration. */
export function waitSignal(text: unknown): Signal | null {
  try {
    return { kind: "wait", ms: parseDurationMs(text) };
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

function signalOf({ name, value }: Tag, completionPromise: string): Signal | null {
  if (name === "promise") return value === completionPromise ? { kind: "claim" } : null;
  if (name === "ask") return askSignal(value);
  return name === "wait" ? waitSignal(value) : null;
}
