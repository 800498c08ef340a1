import { z } from "zod";

/** The parts of `codex app-server`'s protocol that Goalpost reads. `codex app-server generate-ts` prints all of it. */

const Counts = z.object({
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  cacheWriteInputTokens: z.number().default(0),
  outputTokens: z.number(),
});

const TurnError = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z
    .union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number().nullish() }))])
    .nullish()
    .catch(null),
});

const tool = { id: z.string(), status: z.string().optional() };

const Item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agentMessage"), text: z.string() }),
  z.object({
    ...tool,
    type: z.literal("commandExecution"),
    command: z.string(),
    commandActions: z.array(z.object({ command: z.string() })),
    aggregatedOutput: z.string().nullish(),
  }),
  z.object({ ...tool, type: z.literal("fileChange"), changes: z.array(z.object({ path: z.string() })) }),
  z.object({
    ...tool,
    type: z.literal("mcpToolCall"),
    tool: z.string(),
    arguments: z.unknown(),
    result: z.object({ content: z.array(z.object({ text: z.string().optional() })) }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  z.object({ ...tool, type: z.literal("collabAgentToolCall"), tool: z.string(), prompt: z.string().nullish() }),
  z.object({
    ...tool,
    type: z.literal(["webSearch", "imageView", "sleep"]),
    query: z.string().optional(),
    path: z.string().optional(),
  }),
]);

const Window = z.object({ usedPercent: z.number(), resetsAt: z.number().nullish() }).nullish();
const RateLimits = z.object({ primary: Window, secondary: Window });

function notice<const Method extends string[], Shape extends z.ZodRawShape>(methods: Method, params: Shape) {
  return z.object({ method: z.literal(methods), params: z.object(params) });
}

const threadId = z.string();

export const Notice = z.discriminatedUnion("method", [
  notice(["turn/started"], { threadId, turn: z.object({ id: z.string() }) }),
  notice(["turn/completed"], { threadId, turn: z.object({ status: z.string(), error: TurnError.nullish() }) }),
  notice(["item/started", "item/completed"], { threadId, item: Item }),
  notice(["thread/tokenUsage/updated"], { threadId, tokenUsage: z.object({ total: Counts, last: Counts }) }),
  notice(["account/rateLimits/updated"], { rateLimits: RateLimits }),
  notice(["error"], { threadId, error: TurnError, willRetry: z.boolean() }),
  notice(["warning"], { message: z.string() }),
]);

export const Envelope = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

export const ThreadReply = z.object({
  thread: z.object({ id: z.string(), path: z.string().nullish(), model: z.string().nullish() }),
  model: z.string().optional(),
});
export const TurnReply = z.object({ turn: z.object({ id: z.string() }) });
export const ConfigReply = z.object({
  config: z.object({
    mcp_servers: z.record(z.string(), z.unknown()).nullish(),
    cli_auth_credentials_store: z.string().nullish(),
  }),
});
export const AccountReply = z.object({
  account: z.object({ type: z.string() }).nullish(),
  requiresOpenaiAuth: z.boolean(),
});

export type Counts = z.infer<typeof Counts>;
export type TurnError = z.infer<typeof TurnError>;
export type RateLimits = z.infer<typeof RateLimits>;
export type Item = z.infer<typeof Item>;
export type Notice = z.infer<typeof Notice>;
export type ThreadReply = z.infer<typeof ThreadReply>;
