import { join } from "node:path";
import { homeOf } from "../../goal/env.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Env } from "../../process/types.ts";
import type { Adapter, TurnRequest } from "../agent.ts";
import type { Dialect } from "../gemini/dialect.ts";
import { residentAgent } from "../resident.ts";
import { supportFile } from "../support-file.ts";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import { systemDefaults } from "./defaults.ts";
import { qwenExtensions } from "./extensions.ts";

/** These wait for a person, leave the workspace, or belong to Qwen Code's own goal loop. */
const WITHHELD_TOOLS =
  "ask_user_question,enter_plan_mode,enter_worktree,monitor,workflow,get_goal,update_goal,propose_goal";

/** Whatever else asks for approval is refused. */
const WRITING_TOOLS = "run_shell_command,edit,write_file,notebook_edit,save_memory,agent,skill,exec";

const home = (env: Env) => env.QWEN_HOME || join(homeOf(env), ".qwen");

export const qwen: Adapter = {
  program: "qwen",
  install: "npm install -g @qwen-code/qwen-code",
  statePaths: (env) => [home(env), ...(env.QWEN_RUNTIME_DIR ? [env.QWEN_RUNTIME_DIR] : [])],
  settings: (env) => ({
    folder: home(env),
    always: ["settings.json", "rules", "skills", "commands", "agents", "extensions"],
    ifPresent: ["trustedFolders.json", "hooks", "output-styles", "workflows", "locales", "memories", "updates"],
  }),
  create: (spec) =>
    residentAgent({
      name: spec.name,
      can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: false },
      install: qwen.install,
      login: "Run `qwen` and then `/auth`, or set the provider's API key.",
      start: async (first, tools) =>
        new (await import("../gemini/program.ts")).Program(dialectOf(spec, first, tools), first),
    }),
};

function dialectOf(spec: NamedAgentSpec, turn: TurnRequest, tools: ToolServer | null): Dialect {
  // Safe mode leaves out hooks, extensions and permission rules, which the worker could have planted.
  const permissions = isReadOnly(turn)
    ? ["--safe-mode", "--approval-mode", "default", "--exclude-tools", `${WITHHELD_TOOLS},${WRITING_TOOLS}`]
    : ["--approval-mode", "yolo", "--exclude-tools", WITHHELD_TOOLS];
  return {
    run: [
      "qwen",
      ...spec.args,
      "--acp",
      ...(spec.model ? ["--model", spec.model] : []),
      ...(tools ? ["--mcp-config", supportFile(turn, `mcp-${turn.role}.json`, mcpConfig(tools))] : []),
      ...permissions,
    ],
    env: {
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: supportFile(turn, "qwen-defaults.json", systemDefaults(turn.scope.env)),
      QWEN_CODE_DISABLE_CRON: "1",
      QWEN_DISABLE_AUTO_TITLE: "1",
      // Otherwise the first request may go out before the goal tools are known.
      QWEN_CODE_LEGACY_MCP_BLOCKING: "1",
      // Either would start the real program anew, without the probe.
      QWEN_CODE_NO_RELAUNCH: "true",
      QWEN_SANDBOX: "false",
    },
    mcpServers: [],
    fallsBack: false,
    extensions: qwenExtensions(),
  };
}

/** A server that is passed with the conversation has its tools hidden behind a search. */
function mcpConfig({ url, token }: ToolServer): string {
  const server = { httpUrl: url, headers: { Authorization: `Bearer ${token}` }, trust: true, alwaysLoadTools: true };
  return JSON.stringify({ mcpServers: { [TOOL_SERVER]: server } });
}
