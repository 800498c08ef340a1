import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

export const claude: Adapter = {
  program: "claude",
  install: "npm install -g @anthropic-ai/claude-code",
  statePaths: (env) =>
    env.CLAUDE_CONFIG_DIR
      ? [env.CLAUDE_CONFIG_DIR]
      : [".claude", ".claude.json"].map((name) => join(homeOf(env), name)),
  settings: (env) => ({
    folder: env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude"),
    always: ["settings.json", "rules", "skills", "commands", "agents", "plugins"],
    ifPresent: ["settings.local.json", "keybindings.json", "hooks", "output-styles", "workflows", "local"],
  }),
  create: (spec) => ({
    name: spec.name,
    can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: true },
    run: (turn) =>
      runWithTools(turn, async (tools) => {
        const { ClaudeTurn } = await import("./turn.ts");
        return new ClaudeTurn(spec, turn, tools).run(claude.install);
      }),
  }),
};
