import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { Env } from "../../process/types.ts";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

const home = (env: Env) => env.CODEX_HOME || join(homeOf(env), ".codex");

export const codex: Adapter = {
  program: "codex",
  install: "npm install -g @openai/codex",
  statePaths: (env) => [home(env), env.CODEX_SQLITE_HOME || []].flat(),
  settings: (env) => ({
    folder: home(env),
    always: ["config.toml", "hooks.json", "rules", "skills", "agents", "plugins"],
    ifPresent: ["hooks", "prompts", "packages"],
  }),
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
