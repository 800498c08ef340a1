import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Env } from "../../process/types.ts";
import type { Adapter, TurnRequest } from "../agent.ts";
import { residentAgent } from "../resident.ts";
import { supportFile } from "../support-file.ts";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { Dialect } from "./dialect.ts";

/** Gemini CLI's plan mode can still write plans, start subagents and leave the mode. */
const READ_ONLY_POLICY = `
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", "mcp_${TOOL_SERVER}_*"]
decision = "allow"
priority = 999
`;

const home = (env: Env) => join(env.GEMINI_CLI_HOME || homeOf(env), ".gemini");

export const gemini: Adapter = {
  program: "gemini",
  install: "npm install -g @google/gemini-cli",
  statePaths: (env) => [home(env)],
  settings: (env) => ({
    folder: home(env),
    always: ["settings.json", "trustedFolders.json", "policies", "skills", "commands", "agents", "extensions"],
    ifPresent: ["mcp-server-enablement.json", "hooks"],
  }),
  create: (spec) =>
    residentAgent({
      name: spec.name,
      can: { resume: true, fork: false, usage: "live", tools: true, showsTools: true, steer: false },
      install: gemini.install,
      login: "Run `gemini` and sign in, or set GEMINI_API_KEY.",
      start: async (first, tools) => new (await import("./program.ts")).Program(dialectOf(spec, first, tools), first),
    }),
};

function dialectOf(spec: NamedAgentSpec, turn: TurnRequest, tools: ToolServer | null): Dialect {
  const readOnly = isReadOnly(turn);
  const permissions = readOnly
    ? ["--policy", supportFile(turn, "read-only.toml", READ_ONLY_POLICY), "--allowed-mcp-server-names", TOOL_SERVER]
    : ["--approval-mode", "yolo"];
  const headers = [{ name: "Authorization", value: `Bearer ${tools?.token}` }];
  return {
    run: ["gemini", ...spec.args, "--acp", ...(spec.model ? ["--model", spec.model] : []), ...permissions],
    env: {
      // A trusted folder's hooks run, and the worker could have planted them. MCP servers need the trust.
      GEMINI_CLI_TRUST_WORKSPACE: String(!readOnly || tools !== null),
      // Either would start the real program anew, without the probe.
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_SANDBOX: "false",
    },
    mcpServers: tools ? [{ type: "http", name: TOOL_SERVER, url: tools.url, headers }] : [],
    fallsBack: true,
  };
}
