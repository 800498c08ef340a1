import type { ModelRequest, Reply } from "./types.ts";

/** Provider failures, each in the shape that the request's own API gives it. */
export const faults = {
  badKey: (): Reply => ({ error: { status: 401, message: "Invalid API key provided." } }),

  rateLimit: (): Reply => ({
    error: { status: 429, message: "Rate limit reached. Please try again in 1s.", headers: { "retry-after": "1" } },
  }),

  serverError: (): Reply => ({ error: { status: 500, message: "The server had an error." } }),

  usageLimit({ wire }: ModelRequest, resetsAt: number): Reply {
    const seconds = Math.ceil((resetsAt - Date.now()) / 1000);
    const epoch = Math.ceil(resetsAt / 1000);
    const openai = { fields: { type: "usage_limit_reached", resets_at: epoch, resets_in_seconds: seconds } };
    const particular = {
      responses: {
        ...openai,
        headers: { "x-codex-primary-used-percent": "100", "x-codex-primary-reset-at": `${epoch}` },
      },
      chat: openai,
      messages: {
        headers: {
          "anthropic-ratelimit-unified-status": "rejected",
          "anthropic-ratelimit-unified-reset": `${epoch}`,
          "anthropic-ratelimit-unified-representative-claim": "five_hour",
        },
      },
      gemini: {
        fields: { details: [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${seconds}s` }] },
      },
    }[wire];
    const headers = { "retry-after": `${seconds}`, ...particular.headers };
    return { error: { status: 429, message: "The usage limit has been reached.", fields: particular.fields, headers } };
  },

  overflow({ wire }: ModelRequest): Reply {
    const message = {
      responses: "Your input exceeds the context window of this model.",
      chat: "This model's maximum context length is 128000 tokens. However, your messages resulted in 250000 tokens.",
      messages: "prompt is too long: 250000 tokens > 200000 maximum",
      gemini: "The input token count (1250000) exceeds the maximum number of tokens allowed (1048576).",
    }[wire];
    const fields = wire === "responses" || wire === "chat" ? { code: "context_length_exceeded" } : {};
    return { error: { status: 400, message, fields } };
  },
};
