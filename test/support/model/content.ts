import type { Answer, ToolCall } from "./types.ts";

/** The text of a string or a list of content parts. */
export function textOf(content): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return typeof content === "string" ? content : (content?.text ?? content?.encrypted_content ?? "");
}

export function argumentsOf({ input }: ToolCall): string {
  return typeof input === "string" ? input : JSON.stringify(input);
}

export function totalInput({ tokens }: Answer): number {
  return tokens.input + tokens.cached + tokens.cacheWrite;
}

/** A part of the output is billed as reasoning, since agents differ in where they count it. */
export function reasoningTokens({ tokens }: Answer): number {
  return Math.floor(tokens.output / 4);
}
