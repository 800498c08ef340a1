import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fixture } from "./fixture.ts";

export default {
  name: "gemini",
  npm: ["@google/gemini-cli@0.72.0"],
  configure({ home, url }) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    mkdirSync(join(home, ".gemini"), { recursive: true });
    writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify(settings));
    return { model: "gemini-2.5-pro", env: { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: url } };
  },
  subagent: (prompt) => ({ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }),
} satisfies Fixture;
