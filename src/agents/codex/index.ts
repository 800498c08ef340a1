import { join } from "node:path";
import { homeOf } from "../../process/sandbox/places.ts";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

export const codex: Adapter = {
  program: "codex",
  install: "npm install -g @openai/codex",
  statePaths: (env) => [env.CODEX_HOME || join(homeOf(env), ".codex"), env.CODEX_SQLITE_HOME || []].flat(),
  create: (spec) => ({
    name: spec.name,
    can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: true },
    run: (turn) =>
      runWithTools(turn, async (tools) => {
        const { CodexTurn } = await import("./turn.ts");
        return new CodexTurn(spec, turn, tools).run(codex.install);
      }),
  }),
};
