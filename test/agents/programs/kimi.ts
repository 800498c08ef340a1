import type { Fixture } from "./fixture.ts";

export default {
  name: "kimi",
  npm: ["@moonshot-ai/kimi-code@2.11.1"],
  configure: ({ url }) => ({
    model: "scripted",
    env: {
      KIMI_MODEL_NAME: "scripted",
      KIMI_MODEL_PROVIDER_TYPE: "openai",
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_MODEL_API_KEY: "made-up",
      KIMI_DISABLE_TELEMETRY: "1",
      KIMI_CODE_NO_AUTO_UPDATE: "1",
      KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: "0",
    },
  }),
  subagent: (prompt) => ({ tool: "Agent", input: { description: "Look around", prompt } }),
} satisfies Fixture;
