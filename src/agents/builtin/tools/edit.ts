import { readConfined, writeConfined } from "./files.ts";
import type { Tool } from "./tool.ts";

export const edit: Tool<{ path: string; old: string; new: string; all?: boolean }> = {
  name: "edit",
  description: "Replace the exact text `old` with `new` in a file. It must occur once, unless `all` is set.",
  parameters: {
    type: "object",
    properties: {
      path: { type: "string" },
      old: { type: "string" },
      new: { type: "string" },
      all: { type: "boolean" },
    },
    required: ["path", "old", "new"],
  },
  run(input, { turn }) {
    const { path } = input;
    if (!input.old) throw new Error("`old` is empty. To create a file, use write.");
    const file = readConfined(turn, path);
    if (file.lossy) throw new Error(`${path} is not valid UTF-8, and an edit would damage it. Use shell.`);
    const { text, count } = replaceText(file.text, input.old, input.new);
    if (count === 0) throw new Error(`That text is not in ${path}. ${hint(file.text, input.old)}`);
    if (count > 1 && !input.all) {
      throw new Error(`That text occurs ${count} times in ${path}. Include more of its surroundings, or set all.`);
    }
    writeConfined(turn, path, { text, mark: file.mark });
    return `Edited ${path}${count > 1 ? ` in ${count} places` : ""}.`;
  },
};

const toLf = (text: string) => text.replaceAll("\r\n", "\n");

/** Matches whatever the line endings are. New lines end as the line that they replace did, and the rest is untouched. */
function replaceText(source: string, old: string, replacement: string): { text: string; count: number } {
  const wanted = toLf(old);
  const kept = toLf(source).split(wanted);
  let at = 0;
  /** Takes the next `length` characters of the source, counting CRLF as one. */
  const take = (length: number) => {
    const start = at;
    for (let left = length; left > 0; left--) at += source.startsWith("\r\n", at) ? 2 : 1;
    return source.slice(start, at);
  };
  const lastNewline = source.lastIndexOf("\n");
  let newline = -1;
  const pieces = kept.map((piece, index) => {
    if (index === 0) return take(piece.length);
    if (newline < at) newline = at > lastNewline ? lastNewline : source.indexOf("\n", at);
    take(wanted.length);
    return toLf(replacement).replaceAll("\n", source[newline - 1] === "\r" ? "\r\n" : "\n") + take(piece.length);
  });
  return { text: pieces.join(""), count: kept.length - 1 };
}

/** Most misses are wrong indentation or a stale copy, so show what the file has there. */
function hint(text: string, old: string): string {
  const wanted = old.trim().split("\n");
  const lines = toLf(text).split("\n");
  const start = lines.findIndex((line) => line.trim() !== "" && line.trim() === wanted[0]?.trim());
  if (start < 0) return "Read the file and copy the text exactly.";
  return `From line ${start + 1} it has:\n${lines.slice(start, start + wanted.length).join("\n")}`;
}
