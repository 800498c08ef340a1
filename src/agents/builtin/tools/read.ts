import { readConfined } from "./files.ts";
import type { Tool } from "./tool.ts";

const LONGEST_LINE = 2000;

export const read: Tool<{ path: string; offset?: number; limit?: number }> = {
  name: "read",
  description: "Read a text file. For part of it, give offset (first line, from 1) and limit (lines).",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, offset: { type: "integer" }, limit: { type: "integer" } },
    required: ["path"],
  },
  run({ path, offset, limit }, { turn, secrets, maxChars }) {
    const { text } = readConfined(turn, path);
    if (!text) return "The file is empty.";
    const lines = secrets
      .redact(text)
      .replace(/\r?\n$/, "")
      .split(/\r?\n/);
    const first = Math.max(offset ?? 1, 1);
    if (first > lines.length) throw new Error(`${path} has only ${lines.length} lines.`);
    const end = limit && limit > 0 ? first - 1 + limit : undefined;
    const shown: string[] = [];
    let chars = 0;
    for (const whole of lines.slice(first - 1, end)) {
      const line = whole.length > LONGEST_LINE ? `${whole.slice(0, LONGEST_LINE)} [line cut short]` : whole;
      chars += line.length + 1;
      if (chars > maxChars && shown.length > 0) break;
      shown.push(line);
    }
    const last = first + shown.length - 1;
    if (last < lines.length) shown.push(`[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`);
    return shown.join("\n");
  },
};
