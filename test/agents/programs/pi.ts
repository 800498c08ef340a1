import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fixture } from "./fixture.ts";

export default {
  name: "pi",
  npm: ["@earendil-works/pi-coding-agent@1.11.0"],
  configure({ home, url }) {
    const models = [{ id: "m", contextWindow: 128_000, maxTokens: 8000 }];
    const scripted = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "made-up", models };
    mkdirSync(join(home, ".pi/agent"), { recursive: true });
    writeFileSync(join(home, ".pi/agent/models.json"), JSON.stringify({ providers: { scripted } }));
    return { model: "scripted/m", env: { PI_OFFLINE: "1", PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" } };
  },
} satisfies Fixture;
