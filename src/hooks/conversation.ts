import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { type HookCall, SENT_BACK } from "./protocol.ts";

/* What a host leaves out of a hook's input, and how it is told all the same. */

const CHUNK_BYTES = 1_000_000;
/** Holds a mark and the rest of its entry. */
const ENTRY_BYTES = 1000;
/** Their quotes would be escaped in anything that a model or a tool had written. */
const CLAUDES_INTERRUPT = '"role":"user","content":[{"type":"text","text":"[Request interrupted by user';
const CODEXS_MODE = '"collaboration_mode":{"mode":';

/** Gemini CLI and Qwen Code also show the prompt hook what Goalpost sent, and Qwen Code each tool's result. */
export function isUsersPrompt({ host, input }: HookCall): boolean {
  return Boolean(host === "qwen" ? input.submitted_prompt : input.prompt) && !input.prompt?.includes(SENT_BACK);
}

/** Codex gives its plan mode as the permission mode `default`. */
export function isInPlanMode({ host, input }: HookCall): boolean {
  if (input.permission_mode === "plan") return true;
  return host === "codex" && afterLast(CODEXS_MODE, input.transcript_path).startsWith('"plan"');
}

/**
 * Three hosts have no hook for an interrupt, so it shows only at the user's next prompt. Null if the turn that began at
 * `since` goes on; `at` is null where the time of the interrupt is unknown.
 */
export function missedInterrupt({ host, input }: HookCall, since: number): { at: number | null } | null {
  // These two take a new prompt only once the run before it is over, and that run did not reach its stop.
  if (host === "gemini" || host === "qwen") return { at: null };
  if (host !== "claude") return null;
  const [, time = ""] = /"timestamp":"([^"]+)"/.exec(afterLast(CLAUDES_INTERRUPT, input.transcript_path)) ?? [];
  const at = Date.parse(time);
  return at >= since ? { at } : null;
}

/** The text that follows the last mark in a transcript, which can be too large to read whole. */
function afterLast(mark: string, path: string | null | undefined): string {
  if (!path || !existsSync(path)) return "";
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.alloc(CHUNK_BYTES + ENTRY_BYTES);
    for (let end = fstatSync(file).size; end > 0; end -= CHUNK_BYTES) {
      const chunk = buffer.subarray(0, readSync(file, buffer, { position: Math.max(0, end - CHUNK_BYTES) }));
      const at = chunk.lastIndexOf(mark);
      if (at >= 0) return chunk.toString("utf8", at + mark.length, at + ENTRY_BYTES);
    }
    return "";
  } finally {
    closeSync(file);
  }
}
