import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

export const claude: Adapter = {
  program: "claude",
  install: "npm install -g @anthropic-ai/claude-code",
  statePaths({ HOME: home = homedir(), CLAUDE_CONFIG_DIR: configDir }) {
    return configDir ? [configDir] : [join(home, ".claude"), join(home, ".claude.json")];
  },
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
