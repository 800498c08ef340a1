import type { Fixture } from "./fixture.ts";

const phoningHome = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"];

export default {
  name: "opencode",
  npm: ["opencode-ai@1.19.5"],
  configure({ url }) {
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "made-up" },
      models: { m: { tool_call: true, limit: { context: 128_000, output: 8000 } } },
    };
    const config = { small_model: "scripted/m", enabled_providers: ["scripted"], provider: { scripted } };
    const env = {
      ...Object.fromEntries(phoningHome.map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      npm_config_offline: "true",
    };
    return { model: "scripted/m", env };
  },
  subagent: (prompt) => ({ tool: "task", input: { description: "Look around", prompt, subagent_type: "general" } }),
} satisfies Fixture;
