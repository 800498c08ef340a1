import { clip } from "../goal/text.ts";

const MAX_SUMMARY = 200;

/** The arguments that say most about a call, by the names that agents give them. */
const TELLING = [
  "command",
  "cmd",
  "pattern",
  "query",
  "file_path",
  "filePath",
  "absolute_path",
  "path",
  "url",
  "description",
  "question",
  "prompt",
];

/** One short line about a tool call, such as its command or its file. */
export function summarizeInput(input: unknown): string {
  const line = tellingPart(input)
    .slice(0, MAX_SUMMARY * 10)
    .replace(/\s+/g, " ")
    .trim();
  return clip(line, MAX_SUMMARY);
}

function tellingPart(input: unknown): string {
  if (typeof input !== "object" || input === null) return String(input ?? "");
  const named = input as Record<string, unknown>;
  const values = [...TELLING.map((name) => named[name]), ...Object.values(named)];
  return values.find((value): value is string => typeof value === "string" && value !== "") ?? "";
}
