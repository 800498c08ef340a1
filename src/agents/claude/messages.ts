import { z } from "zod";

const count = z.number().nullish();

const Usage = z.object({
  input_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  output_tokens: count,
});

const ModelTotals = z.record(
  z.string(),
  z.object({
    inputTokens: z.number(),
    cacheReadInputTokens: z.number(),
    cacheCreationInputTokens: z.number(),
    outputTokens: z.number(),
    costUSD: z.number(),
  }),
);

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    is_error: z.boolean().optional(),
    content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).optional(),
  }),
]);

const StreamEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: z.object({ model: z.string(), usage: Usage }) }),
  z.object({ type: z.literal("message_delta"), usage: Usage }),
]);

const Result = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  subtype: z.string(),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  modelUsage: ModelTotals.optional(),
});

const ControlRequest = z.object({
  subtype: z.string(),
  tool_name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
});

/** The lines of `--output-format stream-json` that Goalpost reads. */
export const Message = z.discriminatedUnion("type", [
  z.discriminatedUnion("subtype", [
    z.object({ type: z.literal("system"), subtype: z.literal("init"), session_id: z.string() }),
    z.object({ type: z.literal("system"), subtype: z.literal("api_retry"), error: z.string() }),
  ]),
  z.object({ type: z.literal("stream_event"), event: StreamEvent, parent_tool_use_id: z.null().optional() }),
  z.object({
    type: z.literal(["assistant", "user"]),
    message: z.object({ content: z.array(Block.nullable().catch(null)) }),
    /** Set on the message that stands for a failed request. */
    error: z.string().optional(),
    parent_tool_use_id: z.string().nullish(),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  Result,
  z.object({ type: z.literal("control_request"), request_id: z.string(), request: ControlRequest }),
  z.object({
    type: z.literal("control_response"),
    response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: z.string().optional() }),
  }),
]);

/** The reply to `initialize` for someone who pays by subscription. */
export const Subscriber = z.object({
  account: z.union([
    z.object({ subscriptionType: z.string() }),
    z.object({ tokenSource: z.literal("CLAUDE_CODE_OAUTH_TOKEN") }),
  ]),
});
export const SessionUsage = z.object({ session: z.object({ model_usage: ModelTotals }) });

export type Usage = z.infer<typeof Usage>;
export type ModelTotals = z.infer<typeof ModelTotals>;
export type Block = z.infer<typeof Block>;
export type Result = z.infer<typeof Result>;
export type ControlRequest = z.infer<typeof ControlRequest>;
export type Message = z.infer<typeof Message>;
