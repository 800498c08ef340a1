import { argumentsOf, textOf } from "./content.ts";
import type { Answer, Message, Wire } from "./types.ts";

const errorTypes = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function readMessage({ role, content }): Message[] {
  return [content]
    .flat()
    .map((block) =>
      block.type === "tool_result" ? { role: "tool", text: textOf(block.content) } : { role, text: textOf(block) },
    );
}

function whole({ id, model, text, call, tokens }: Answer) {
  const content = [];
  if (text) content.push({ type: "text", text });
  if (call) content.push({ type: "tool_use", id: call.id, name: call.name, input: call.input });
  const usage = {
    input_tokens: tokens.input,
    cache_read_input_tokens: tokens.cached,
    cache_creation_input_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const stop_reason = call ? "tool_use" : "end_turn";
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason,
    stop_sequence: null,
    usage,
  };
}

function blockEvents(block, index: number) {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: argumentsOf(block) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

/** Anthropic Messages. */
export const messages: Wire = {
  name: "messages",
  path: /\/messages$/,
  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    messages: [{ role: "system", text: textOf(body.system) }, ...body.messages.flatMap(readMessage)],
    tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
      name,
      description,
      schema: input_schema,
    })),
  }),
  whole,
  events(answer) {
    const message = whole(answer);
    const { content, stop_reason, usage } = message;
    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      { type: "message_start", message: opening },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
  },
  error: ({ status, message, fields }) => ({
    type: "error",
    error: { type: errorTypes[status] ?? "api_error", message, ...fields },
  }),
};
