import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Adapter, TurnOutcome, TurnRequest } from "../agent.ts";
import { withLoginFix } from "../failures.ts";
import { outcomeOfEnding, runJsonLines } from "../json-lines.ts";
import { supportFile } from "../support-file.ts";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";
import { isReadOnly, runWithTools } from "../turn-tools.ts";
import { EXTENSION } from "./extension.ts";
import { type Line, readRun } from "./stream.ts";

const INSTALL = "npm install -g @earendil-works/pi-coding-agent";
const LOGIN = "Run `pi auth login PROVIDER`, or set the provider's API key.";

/** Naming one MCP server's tools withholds every other server's. */
const READ_ONLY_TOOLS = `read,grep,find,ls,mcp__${TOOL_SERVER}__*`;

export const pi: Adapter = {
  program: "pi",
  install: INSTALL,
  statePaths: (env) => [
    env.PI_CODING_AGENT_DIR || join(homeOf(env), ".pi"),
    ...(env.PI_CODING_AGENT_SESSION_DIR ? [env.PI_CODING_AGENT_SESSION_DIR] : []),
  ],
  settings: (env) => ({
    folder: env.PI_CODING_AGENT_DIR || join(homeOf(env), ".pi/agent"),
    always: ["mcp.json", "models.json", "extensions", "skills"],
    blanks: { "models.json": '{"providers":{}}\n' },
    // It sets itself up only where these first two are missing.
    ifPresent: ["settings.json", "prompts", "trust.json", "npm", "git"],
  }),
  create: (spec) => ({
    name: spec.name,
    can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: false },
    run: (turn) =>
      runWithTools(turn, async (tools) => {
        const outcome = await runTurn(spec, turn, tools);
        return outcome.kind === "failed" ? { ...outcome, failure: withLoginFix(outcome.failure, LOGIN) } : outcome;
      }),
  }),
};

async function runTurn(spec: NamedAgentSpec, turn: TurnRequest, server: ToolServer | null): Promise<TurnOutcome> {
  const givenUp = new AbortController();
  const run = readRun(turn.emit, () => givenUp.abort());
  const { conversation } = turn;
  const ending = await runJsonLines(turn, {
    run: [
      "pi",
      ...spec.args,
      "--print",
      "--mode",
      "json",
      "--extension",
      supportFile(turn, "goalpost-pi.js", EXTENSION),
      ...(spec.model ? ["--model", spec.model] : []),
      ...(conversation ? [conversation.fork ? "--fork" : "--session", conversation.id] : []),
      // Without --no-approve, a reviewer would load extensions that the worker put in the project.
      ...(isReadOnly(turn) ? ["--tools", READ_ONLY_TOOLS, "--no-approve"] : []),
    ],
    env: { GOAL_TOOLS_URL: server?.url, GOAL_TOOLS_TOKEN: server?.token },
    input: turn.prompt,
    signal: AbortSignal.any([turn.signal, givenUp.signal]),
    onLine: (line) => run.read(line as Line),
  });
  if (turn.signal.aborted) return { kind: "stopped" };
  if (ending.stderr.includes("Session found in different project")) {
    return { kind: "failed", failure: { kind: "context", message: "pi keeps that conversation for another folder." } };
  }
  return run.outcome() ?? outcomeOfEnding(turn, ending, INSTALL);
}
