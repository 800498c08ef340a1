import type { Fixture } from "./fixture.ts";

export default {
  name: "copilot",
  npm: ["@github/copilot@1.0.102"],
  configure: ({ url }) => ({
    model: "scripted",
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    },
  }),
  subagent: (prompt) => ({
    tool: "task",
    input: { name: "look", description: "Look around", prompt, agent_type: "general-purpose" },
  }),
} satisfies Fixture;
