import type { Env } from "../../process/types.ts";

/** With no `--model`, the first of these whose key is set is used. Makers come before resellers. */
export const DEFAULT_MODELS: Record<string, string> = {
  ANTHROPIC_API_KEY: "anthropic/claude-sonnet-5-6",
  OPENAI_API_KEY: "openai/gpt-6.2-sol",
  ZAI_API_KEY: "zai/glm-5.4",
  ZAI_CODING_CN_API_KEY: "zai-coding-cn/glm-5.4",
  MOONSHOT_API_KEY: "moonshotai/kimi-k3.1-pro",
  KIMI_API_KEY: "kimi-coding/kimi-for-coding",
  DEEPSEEK_API_KEY: "deepseek/deepseek-v4-pro",
  GEMINI_API_KEY: "google/gemini-flash-latest",
  XAI_API_KEY: "xai/grok-4.7",
  MINIMAX_API_KEY: "minimax/MiniMax-M4",
  MINIMAX_CN_API_KEY: "minimax-cn/MiniMax-M4",
  MISTRAL_API_KEY: "mistral/mistral-medium-latest",
  XIAOMI_API_KEY: "xiaomi/mimo-v2.6-pro",
  OPENROUTER_API_KEY: "openrouter/z-ai/glm-5.4",
  OPENCODE_API_KEY: "opencode/claude-sonnet-5-6",
  GROQ_API_KEY: "groq/openai/gpt-oss-120b",
  CEREBRAS_API_KEY: "cerebras/gpt-oss-120b",
};

/** The key for a URL that the user names. No provider's key goes there. */
export const CUSTOM_KEY = "GOAL_API_KEY";

/** Variables that hold only a model provider's key. General ones, such as HF_TOKEN, are hidden only when in use. */
const OTHER_KEYS =
  /^(ANTHROPIC_(AUTH|OAUTH)_TOKEN|CLAUDE_CODE_OAUTH_TOKEN|OPENAI_ADMIN_KEY|COPILOT_GITHUB_TOKEN|AWS_BEARER_TOKEN_BEDROCK|(AI_GATEWAY|ANT_LING|AZURE_OPENAI|BASETEN|CODEX|FIREWORKS|GOAL|META|NVIDIA|OLLAMA|RADIUS|TOGETHER|(QWEN|XIAOMI)_TOKEN_PLAN\w*)_API_KEY)$/;

export function isProviderKey(variable: string): boolean {
  return Object.hasOwn(DEFAULT_MODELS, variable) || OTHER_KEYS.test(variable);
}

/** A variable's value without the white space that an env file may leave; undefined when blank. */
export function setting(env: Env, variable: string): string | undefined {
  return env[variable]?.trim() || undefined;
}

export function defaultModel(env: Env): string | null {
  return Object.entries(DEFAULT_MODELS).find(([variable]) => setting(env, variable))?.[1] ?? null;
}
