import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../goal/errors.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Adapter, TurnOutcome, TurnRequest } from "../agent.ts";
import { serveTools } from "../tool-server.ts";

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
      runTurn(spec, turn).catch((error) => ({ kind: "failed", failure: { kind: "other", message: messageOf(error) } })),
  }),
};

async function runTurn(spec: NamedAgentSpec, turn: TurnRequest): Promise<TurnOutcome> {
  const { ClaudeTurn } = await import("./turn.ts");
  const tools = turn.tools.length > 0 ? await serveTools(turn.tools) : null;
  try {
    return turn.signal.aborted ? { kind: "stopped" } : await new ClaudeTurn(spec, turn, tools).run(claude.install);
  } finally {
    await tools?.close();
  }
}
