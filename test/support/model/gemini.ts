import { reasoningTokens, textOf, totalInput } from "./content.ts";
import type { Answer, Message, Wire } from "./types.ts";

const statusNames = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE" };

function readContent({ role, parts }): Message[] {
  return parts.map((part) =>
    part.functionResponse
      ? { role: "tool", text: JSON.stringify(part.functionResponse.response) }
      : { role: role === "model" ? "assistant" : "user", text: textOf(part) },
  );
}

function whole(answer: Answer) {
  const { id, model, text, call, tokens } = answer;
  const parts = [];
  if (text || !call) parts.push({ text });
  if (call) parts.push({ functionCall: { id: call.id, name: call.name, args: call.input } });
  return {
    responseId: id,
    modelVersion: model,
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: totalInput(answer),
      cachedContentTokenCount: tokens.cached,
      candidatesTokenCount: tokens.output - reasoningTokens(answer),
      thoughtsTokenCount: reasoningTokens(answer),
      totalTokenCount: totalInput(answer) + tokens.output,
    },
  };
}

/** Google's Gemini API. */
export const gemini: Wire = {
  name: "gemini",
  path: /:(streamG|g)enerateContent$/,
  read: (body, path) => ({
    model: path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf(":")),
    stream: path.includes(":stream"),
    messages: [{ role: "system", text: textOf(body.systemInstruction?.parts) }, ...body.contents.flatMap(readContent)],
    tools: (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map((tool) => ({
        name: tool.name,
        description: tool.description,
        schema: tool.parametersJsonSchema ?? tool.parameters,
      })),
  }),
  whole,
  events: (answer) => [whole(answer)],
  error: ({ status, message, fields }) => ({
    error: { code: status, message, status: statusNames[status] ?? "INTERNAL", ...fields },
  }),
};
