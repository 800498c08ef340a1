// The model that the examples use: any OpenAI-compatible endpoint, named by BASE_URL, MODEL and API_KEY.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelUsage } from "ai";
import type { AgentTurn } from "goalpost";

const { BASE_URL, MODEL, API_KEY } = process.env;
if (!BASE_URL || !MODEL) throw new Error("Set BASE_URL (such as http://localhost:11434/v1), MODEL and any API_KEY.");

export const model = createOpenAICompatible({ name: "example", baseURL: BASE_URL, apiKey: API_KEY })(MODEL);

/** The options that put a call of the AI SDK under the goal's budget and controls. */
export function forTurn(turn: AgentTurn) {
  return {
    model,
    abortSignal: turn.signal,
    // Goalpost does the retrying: it reads the error's HTTP status, and waits at no cost in turns.
    maxRetries: 0,
    onLanguageModelCallEnd({ usage }: { usage: LanguageModelUsage }) {
      const { noCacheTokens: input, cacheReadTokens: cached, cacheWriteTokens: cacheWrite } = usage.inputTokenDetails;
      turn.usage({ input, cached, cacheWrite, output: usage.outputTokens, model: MODEL });
    },
  };
}
