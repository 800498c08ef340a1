import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import type { Fixture } from "./fixture.ts";

const phoningHome = [
  "plugins",
  "apps",
  "remote_plugin",
  "api_key_model_discovery",
  "daemon_auto_start",
  "daemon_updates",
];

export default {
  name: "codex",
  npm: ["@openai/codex@0.177.4"],
  configure({ home, url }) {
    const config = {
      model_provider: "scripted",
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      feedback: { enabled: false },
      features: Object.fromEntries(phoningHome.map((feature) => [feature, false])),
      model_providers: {
        scripted: { name: "scripted", base_url: `${url}/v1`, env_key: "SCRIPTED_KEY", wire_api: "responses" },
      },
    };
    mkdirSync(join(home, ".codex"), { recursive: true });
    writeFileSync(join(home, ".codex/config.toml"), stringify(config));
    return { env: { SCRIPTED_KEY: "made-up" } };
  },
  subagent: (message) => ({ tool: "spawn_agent", input: { task_name: "look", message, fork_turns: "none" } }),
  awaitSubagent: { tool: "wait_agent" },
} satisfies Fixture;
