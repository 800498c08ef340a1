import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../agent.ts";
import { runWithTools } from "../turn-tools.ts";

export const codex: Adapter = {
  program: "codex",
  install: "npm install -g @openai/codex",
  statePaths({ HOME: home = homedir(), CODEX_HOME: codexHome, CODEX_SQLITE_HOME: databases }) {
    return [codexHome || join(home, ".codex"), ...(databases ? [databases] : [])];
  },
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
