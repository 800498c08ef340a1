import type { Fixture } from "./fixture.ts";

const claude = {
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

export default claude;

/** Claude Code tells when a spent quota comes back only to a subscriber. */
export const subscriber = {
  ...claude,
  configure(place) {
    const { ANTHROPIC_API_KEY: token, ...env } = claude.configure(place).env;
    return { env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: token } };
  },
} satisfies Fixture;
