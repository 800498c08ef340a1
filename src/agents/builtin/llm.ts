import type { AssistantMessage, Context, SimpleStreamOptions } from "@earendil-works/pi-ai";
import { estimateContextTokens, estimateMessageTokens } from "@earendil-works/pi-ai/utils/estimate";
import { isContextOverflow } from "@earendil-works/pi-ai/utils/overflow";
import { normalizeContext } from "@earendil-works/pi-ai/utils/transcript";
import type { Failure, Tokens } from "../../goal/records.ts";
import type { TurnRequest } from "../agent.ts";
import { classifyHttp, classifyText, type HttpFailure, withLoginFix } from "../failures.ts";
import { isPriced } from "../prices.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Options } from "./options.ts";
import type { Secrets } from "./secrets.ts";

/** Makes single model requests, and accounts for each. It never retries: waiting is the loop's job. */
export interface Llm {
  readonly contextWindow: number;
  ask(context: Context, turn: TurnRequest, request: Request): Promise<Answer>;
}

interface Request {
  /** Lets a provider route one conversation to one cache. */
  conversationId: string;
  /** A request outside the conversation. */
  aggregate?: boolean;
}

export type Answer =
  { kind: "reply"; reply: AssistantMessage } | { kind: "failed"; failure: Failure } | { kind: "stopped" };

/** One request is the most that a budget can be overshot by, so no reply may be huge. */
const MAX_OUTPUT = 32_000;

export function openLlm(endpoint: Endpoint, options: Options, secrets: Secrets): Llm {
  const contextWindow = options.contextWindow ?? endpoint.model.contextWindow;
  const maxTokens = options.maxOutput ?? Math.min(endpoint.model.maxTokens, MAX_OUTPUT, Math.floor(contextWindow / 4));
  // Told the window, pi-ai keeps 4,096 tokens of it spare, which leaves a small model no room to reply.
  const model = { ...endpoint.model, contextWindow: 0, maxTokens };
  const common: SimpleStreamOptions = {
    maxRetries: 0,
    transport: "sse",
    disableContinuation: true,
    reasoning: model.reasoning && options.reasoning !== "off" ? options.reasoning : undefined,
    // OpenAI's client reads these from the process's environment, whoever it is talking to.
    headers: model.provider === "openai" ? {} : { "OpenAI-Organization": null, "OpenAI-Project": null },
  };
  let warned = false;

  function account(context: Context, reply: AssistantMessage, turn: TurnRequest, aggregate?: boolean) {
    const { input, output, cacheRead, cacheWrite, cost } = reply.usage;
    const usage = { type: "usage", model: endpoint.name, ...(aggregate && { aggregate }) } as const;
    if (input + output + cacheRead + cacheWrite > 0) {
      const tokens = { input, cached: cacheRead, cacheWrite, output };
      turn.emit({ ...usage, tokens, ...(isPriced(model) && { cost: cost.total }) });
    } else if (isWhole(reply) || reply.content.length > 0) {
      if (isWhole(reply) && !warned) {
        warned = true;
        turn.emit({ type: "warning", text: `${endpoint.name} reports no usage, so its tokens are estimated.` });
      }
      turn.emit({ ...usage, tokens: estimate(context, reply) });
    }
  }

  function classify(reply: AssistantMessage, refusal: Omit<HttpFailure, "message"> | null): Failure {
    const message = secrets.redact(`${endpoint.name} at ${model.baseUrl}: ${reply.errorMessage}`);
    const failure = refusal ? classifyHttp({ ...refusal, message }) : classifyText(message);
    if (failure.kind !== "other") return withLoginFix(failure, `Check ${endpoint.keyVariables.join(", ")}.`);
    if (isContextOverflow(reply)) return { ...failure, kind: "context" };
    return !refusal && BROKEN_STREAM.test(message) ? { ...failure, kind: "transient" } : failure;
  }

  return {
    contextWindow,
    async ask(context, turn, { conversationId, aggregate }) {
      if (turn.signal.aborted) return { kind: "stopped" };
      let refusal: Omit<HttpFailure, "message"> | null = null;
      const stream = endpoint.stream(model, context, {
        ...common,
        sessionId: conversationId,
        // A signal of the request's own, so that the clients' listeners do not pile up on the turn's.
        signal: AbortSignal.any([turn.signal]),
        fetch: model.api === "bedrock-converse-stream" ? undefined : send,
      });
      async function send(url: string | URL | globalThis.Request, init?: RequestInit) {
        // Following a redirect would carry an `x-api-key` header to another host.
        const response = await fetch(url, { ...init, redirect: "manual" });
        refusal = response.ok ? null : { status: response.status, headers: Object.fromEntries(response.headers) };
        return response;
      }
      for await (const _ of stream) turn.emit({ type: "alive" });
      const reply = await stream.result();
      account(context, reply, turn, aggregate);
      if (isWhole(reply)) return { kind: "reply", reply };
      return turn.signal.aborted ? { kind: "stopped" } : { kind: "failed", failure: classify(reply, refusal) };
    },
  };
}

const BROKEN_STREAM = /terminated|stream ended|other side closed|premature close/i;

function isWhole(reply: AssistantMessage): boolean {
  return reply.stopReason !== "error" && reply.stopReason !== "aborted";
}

/** The size of the next request: the last one's reported size, plus an estimate of what came after. */
export function contextSize(context: Context): number {
  return estimateContextTokens(normalizeContext(context)).tokens;
}

/**
 * Input counts as uncached, so that a server that reports nothing cannot outrun a token limit. Where the server has
 * shown that it caches, what it has seen counts as cached: one pause must not cost a whole long context.
 */
function estimate(context: Context, reply: AssistantMessage): Tokens {
  const { tokens, usageTokens } = estimateContextTokens(normalizeContext(context));
  const caches = context.messages.some((message) => message.role === "assistant" && message.usage.cacheRead > 0);
  const cached = caches ? usageTokens : 0;
  return { input: tokens - cached, cached, cacheWrite: 0, output: estimateMessageTokens(reply) };
}
