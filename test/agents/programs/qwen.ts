import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fixture } from "./fixture.ts";

export default {
  name: "qwen",
  npm: ["@qwen-code/qwen-code@0.24.4"],
  configure({ home, url }) {
    const settings = {
      security: { auth: { selectedType: "openai" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
    };
    mkdirSync(join(home, ".qwen"), { recursive: true });
    writeFileSync(join(home, ".qwen/settings.json"), JSON.stringify(settings));
    return { model: "m", env: { OPENAI_API_KEY: "made-up", OPENAI_BASE_URL: `${url}/v1` } };
  },
  subagent: (prompt) => ({
    tool: "agent",
    input: { description: "Look around", prompt, subagent_type: "general-purpose" },
  }),
} satisfies Fixture;
