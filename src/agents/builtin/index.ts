import type { Env } from "../../process/types.ts";
import type { Adapter } from "../agent.ts";
import { defaultModel } from "./providers.ts";

export const builtin: Adapter = {
  program: null,
  install: "set a provider's key, such as DEEPSEEK_API_KEY, or pass --model ollama/NAME",
  statePaths: () => [],
  create: async (spec, env) => (await import("./agent.ts")).createAgent(spec, env),
};

/** Whether the built-in agent can choose a model by itself. */
export function hasProviderKey(env: Env): boolean {
  return defaultModel(env) !== null;
}
