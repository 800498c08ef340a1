import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { z } from "zod";
import { lineReader } from "../../process/output.ts";
import { parseObject } from "../json-lines.ts";
import type { Counts } from "./protocol.ts";

const MAX_RECORD_BYTES = 64 * 1024;

const UsageRecord = z.object({
  type: z.literal("token_usage_record"),
  payload: z.object({
    turn_id: z.string(),
    usage: z.object({
      input_tokens: z.number(),
      cached_input_tokens: z.number(),
      cache_write_input_tokens: z.number().default(0),
      output_tokens: z.number(),
    }),
  }),
});

/** Follows the file in which Codex logs a thread. Each call of the result hands over the requests logged since. */
export function followRollout(
  path: string,
  from: "start" | "end",
  onRequest: (turnId: string, counts: Counts) => void,
) {
  const sizeNow = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  let offset = from === "end" ? sizeNow() : 0;

  const lines = lineReader((line) => {
    const record = line.includes("token_usage_record") && UsageRecord.safeParse(parseObject(line)).data;
    if (!record) return;
    const { turn_id, usage } = record.payload;
    onRequest(turn_id, {
      inputTokens: usage.input_tokens,
      cachedInputTokens: usage.cached_input_tokens,
      cacheWriteInputTokens: usage.cache_write_input_tokens,
      outputTokens: usage.output_tokens,
    });
  }, MAX_RECORD_BYTES);

  function readOn(): void {
    const size = sizeNow();
    if (size <= offset) return;
    // The agent can write this folder, and a pipe in the file's place must not hang Goalpost.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const chunk = Buffer.allocUnsafe(MAX_RECORD_BYTES);
      for (let count = 1; count > 0 && offset < size; offset += count) {
        count = readSync(file, chunk, 0, chunk.length, offset);
        lines.push(chunk.subarray(0, count));
      }
    } finally {
      closeSync(file);
    }
  }

  return () => {
    try {
      readOn();
    } catch (error) {
      // Without the file, the same counts still come from the server, a little later.
      if (!(error instanceof Error && "syscall" in error)) throw error;
    }
  };
}
