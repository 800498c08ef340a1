import { join } from "node:path";
import { homeOf } from "../../process/sandbox/places.ts";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

export const claude: Adapter = {
  program: "claude",
  install: "npm install -g @anthropic-ai/claude-code",
  statePaths: (env) =>
    env.CLAUDE_CONFIG_DIR
      ? [env.CLAUDE_CONFIG_DIR]
      : [".claude", ".claude.json"].map((name) => join(homeOf(env), name)),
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
