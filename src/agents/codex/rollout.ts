import { z } from "zod";
import { followFile } from "../growing-file.ts";
import { parseObject } from "../json-lines.ts";
import type { Counts } from "./protocol.ts";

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
  const readOn = followFile(path, from, (line) => {
    const record = line.includes("token_usage_record") && UsageRecord.safeParse(parseObject(line)).data;
    if (!record) return;
    const { turn_id, usage } = record.payload;
    onRequest(turn_id, {
      inputTokens: usage.input_tokens,
      cachedInputTokens: usage.cached_input_tokens,
      cacheWriteInputTokens: usage.cache_write_input_tokens,
      outputTokens: usage.output_tokens,
    });
  });

  return () => {
    try {
      readOn();
    } catch (error) {
      // Without the file, the same counts still come from the server, a little later.
      if (!(error instanceof Error && "syscall" in error)) throw error;
    }
  };
}
