import { chat } from "./chat.ts";
import { argumentsOf, reasoningTokens, textOf, totalInput } from "./content.ts";
import type { Answer, Message, OfferedTool, Wire } from "./types.ts";

function readItem(item): Message[] {
  if (item.type?.endsWith("_call_output")) return [{ role: "tool", text: textOf(item.output) }];
  if (item.type?.endsWith("_call")) return [{ role: "assistant", text: "" }];
  if (!item.content || item.type === "reasoning") return [];
  return [{ role: item.role === "developer" ? "system" : (item.role ?? "user"), text: textOf(item.content) }];
}

function readTool(tool, namespace?: string): OfferedTool[] {
  if (tool.type === "namespace") return tool.tools.flatMap((inner) => readTool(inner, tool.name));
  return [{ name: tool.name ?? tool.type, namespace, description: tool.description, schema: tool.parameters }];
}

function output({ id, text, call }: Answer) {
  const items = [];
  if (text) {
    const content = [{ type: "output_text", text, annotations: [] }];
    items.push({ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content });
  }
  if (call) {
    const head = { call_id: call.id, name: call.name, namespace: call.namespace, status: "completed" };
    items.push(
      call.freeText
        ? { ...head, type: "custom_tool_call", id: `ctc_${id}`, input: call.input }
        : { ...head, type: "function_call", id: `fc_${id}`, arguments: argumentsOf(call) },
    );
  }
  return items;
}

function itemEvents(item, output_index: number) {
  const at = { item_id: item.id, output_index };
  const added = (empty) => ({ type: "response.output_item.added", output_index, item: { ...item, ...empty } });
  const done = { type: "response.output_item.done", output_index, item };
  if (item.type === "custom_tool_call") return [added({ input: "" }), done];
  if (item.type === "function_call") {
    const delta = { type: "response.function_call_arguments.delta", ...at, delta: item.arguments };
    return [added({ arguments: "" }), delta, done];
  }
  const [part] = item.content;
  return [
    added({ content: [] }),
    { type: "response.content_part.added", ...at, content_index: 0, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...at, content_index: 0, delta: part.text },
    done,
  ];
}

function whole(answer: Answer) {
  const { id, model, tokens } = answer;
  const usage = {
    input_tokens: totalInput(answer),
    input_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: tokens.cacheWrite },
    output_tokens: tokens.output,
    output_tokens_details: { reasoning_tokens: reasoningTokens(answer) },
    total_tokens: totalInput(answer) + tokens.output,
  };
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    model,
    status: "completed",
    output: output(answer),
    usage,
  };
}

/** OpenAI Responses. */
export const responses: Wire = {
  name: "responses",
  path: /\/responses$/,
  read(body) {
    const input = typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input;
    const tools = [body, ...input].flatMap((holder) => holder.tools ?? []);
    return {
      model: body.model,
      stream: body.stream === true,
      messages: [{ role: "system", text: body.instructions ?? "" }, ...input.flatMap(readItem)],
      tools: tools.flatMap((tool) => readTool(tool)),
    };
  },
  whole,
  events(answer) {
    const response = whole(answer);
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...response.output.flatMap(itemEvents),
      { type: "response.completed", response },
    ];
  },
  error: chat.error,
};
