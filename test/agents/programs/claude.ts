import type { Fixture } from "./fixture.ts";

export default {
  name: "claude",
  npm: ["@anthropic-ai/claude-code@2.1.358"],
  configure: ({ url }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
  }),
  subagent: (prompt) => ({
    tool: "Agent",
    input: { description: "Look around", prompt, subagent_type: "general-purpose" },
  }),
} satisfies Fixture;
