import { styleText } from "node:util";
import { plain } from "../goal/text.ts";

export type Tone = "plain" | "heading" | "quiet" | "good" | "bad" | "warn";

/** One line for a person to read. Its text holds no control character. */
export interface Line {
  text: string;
  tone: Tone;
}

const STYLES = { heading: "bold", quiet: "dim", good: "green", bad: "red", warn: "yellow" } as const;

/** Later lines are indented, so that an agent's text never starts a line, where a CI runner would take it for a command. */
export function lines(tone: Tone, text: string, prefix = "", laterPrefix = prefix || "│ "): Line[] {
  return plain(text)
    .split("\n")
    .map((line, index) => ({ text: (index === 0 ? prefix : laterPrefix) + line.replaceAll("\t", "  "), tone }));
}

/** In colour, if the stream is a terminal that wants it. */
export function painted({ text, tone }: Line, stream: NodeJS.WritableStream): string {
  return tone === "plain" ? text : styleText(STYLES[tone], text, { stream });
}
