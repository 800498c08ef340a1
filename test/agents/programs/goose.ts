import type { Fixture } from "./fixture.ts";

export default {
  name: "goose",
  npm: ["@aaif/goose-acp@1.50.0"],
  configure: ({ url }) => ({
    model: "scripted",
    env: {
      GOOSE_PROVIDER: "openai",
      OPENAI_HOST: url,
      OPENAI_API_KEY: "made-up",
      GOOSE_DISABLE_KEYRING: "1",
      GOOSE_TELEMETRY_OFF: "1",
    },
  }),
  subagent: (instructions) => ({ tool: "delegate", input: { instructions } }),
} satisfies Fixture;
