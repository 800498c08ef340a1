import type { TurnRequest } from "../../agent.ts";
import { REDACTED } from "../secrets.ts";
import { readConfined, type TextFile, writeConfined } from "./files.ts";
import type { Tool } from "./tool.ts";

export const write: Tool<{ path: string; content: string }> = {
  name: "write",
  description: "Create or overwrite a file, making its folders.",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, content: { type: "string" } },
    required: ["path", "content"],
  },
  run({ path, content }, { turn, secrets }) {
    const old = current(turn, path);
    if (old && content.includes(REDACTED) && secrets.redact(old.text) !== old.text) {
      throw new Error(`${path} holds a key that is hidden from you, and this would destroy it. Use edit.`);
    }
    // `read` shows every line ending as LF, so a file that had only CRLF gets them back.
    const crlf = old?.text.includes("\r\n") && !/(?<!\r)\n/.test(old.text);
    const text = crlf ? content.replace(/\r?\n/g, "\r\n") : content;
    writeConfined(turn, path, { text, mark: old?.mark ?? null });
    return `Wrote ${path}.`;
  },
};

function current(turn: TurnRequest, path: string): TextFile | null {
  try {
    return readConfined(turn, path);
  } catch {
    // A file that cannot be read as text has no form to keep.
    return null;
  }
}
