import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { type HookCall, SENT_BACK } from "./protocol.ts";

const TAIL_BYTES = 1_000_000;
const CLAUDES_MARK = /"role":"user","content":\[\{"type":"text","text":"\[Request interrupted by user/;

/** Gemini CLI and Qwen Code also show the prompt hook what Goalpost sent, and Qwen Code each tool's result. */
export function isUsersPrompt({ host, input }: HookCall): boolean {
  return Boolean(host === "qwen" ? input.submitted_prompt : input.prompt) && !input.prompt?.includes(SENT_BACK);
}

/**
 * Three hosts have no hook for an interrupt, so it shows only at the user's next prompt. Null if the turn that began at
 * `since` goes on; `at` is null where the time of the interrupt is unknown.
 */
export function missedInterrupt({ host, input }: HookCall, since: number): { at: number | null } | null {
  // These two take a new prompt only once the run before it is over, and that run did not reach its stop.
  if (host === "gemini" || host === "qwen") return { at: null };
  if (host !== "claude" || !input.transcript_path || !existsSync(input.transcript_path)) return null;
  const line = tailOf(input.transcript_path)
    .split("\n")
    .findLast((entry) => CLAUDES_MARK.test(entry));
  const at = Date.parse(/"timestamp":"([^"]+)"/.exec(line ?? "")?.[1] ?? "");
  return at >= since ? { at } : null;
}

function tailOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(file, tail, { position: Math.max(0, fstatSync(file).size - TAIL_BYTES) });
    return tail.toString("utf8", 0, length);
  } finally {
    closeSync(file);
  }
}
