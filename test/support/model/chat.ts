import { argumentsOf, reasoningTokens, textOf, totalInput } from "./content.ts";
import type { Answer, Wire } from "./types.ts";

function parts(answer: Answer) {
  const { id, model, text, call, tokens } = answer;
  const tool_calls = call && [
    { index: 0, id: call.id, type: "function", function: { name: call.name, arguments: argumentsOf(call) } },
  ];
  return {
    head: { id, model, created: 1 },
    message: { role: "assistant", content: text || null, ...(call && { tool_calls }) },
    finish_reason: call ? "tool_calls" : "stop",
    usage: {
      prompt_tokens: totalInput(answer),
      completion_tokens: tokens.output,
      total_tokens: totalInput(answer) + tokens.output,
      prompt_tokens_details: { cached_tokens: tokens.cached },
      completion_tokens_details: { reasoning_tokens: reasoningTokens(answer) },
    },
  };
}

/** OpenAI Chat Completions. */
export const chat: Wire = {
  name: "chat",
  path: /\/chat\/completions$/,
  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    messages: body.messages.map(({ role, content }) => ({
      role: role === "developer" ? "system" : role,
      text: textOf(content),
    })),
    tools: (body.tools ?? []).map(({ function: { name, description, parameters } }) => ({
      name,
      description,
      schema: parameters,
    })),
  }),
  whole(answer) {
    const { head, message, finish_reason, usage } = parts(answer);
    return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
  },
  events(answer) {
    const { head, message, finish_reason, usage } = parts(answer);
    const chunk = { ...head, object: "chat.completion.chunk" };
    return [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
      { ...chunk, choices: [], usage },
      "[DONE]",
    ];
  },
  error: ({ status, message, fields }) => ({
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", code: null, ...fields },
  }),
};
