import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Env } from "../../process/types.ts";
import type { TurnRequest } from "../agent.ts";
import type { JsonCommand } from "../json-lines.ts";
import { TOOL_SERVER, type ToolServer, withoutProxy } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";

const READING_TOOLS = "Read,Grep,Glob";

/** These wait for a person, leave the workspace, or start turns that Goalpost did not ask for. */
const WITHHELD_TOOLS = "AskUserQuestion,EnterPlanMode,EnterWorktree,ScheduleWakeup,CronCreate,Monitor";

export function claudeCommand(
  spec: NamedAgentSpec,
  turn: TurnRequest,
  tools: ToolServer | null,
): Pick<JsonCommand, "run" | "env"> {
  const { conversation } = turn;
  const args = [
    ["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    ["--include-partial-messages"],
    spec.model ? ["--model", spec.model] : [],
    conversation ? ["--resume", conversation.id] : [],
    conversation?.fork ? ["--fork-session", "--no-session-persistence"] : [],
    spec.args,
    tools ? ["--mcp-config", mcpConfig(tools), "--allowedTools", `mcp__${TOOL_SERVER}`] : [],
    isReadOnly(turn) ? readOnlyArgs() : workArgs(),
  ];
  return { run: ["claude", ...args.flat()], env: environment(turn.scope.env, tools) };
}

/** Goalpost answers the permission prompts, which works as root too and keeps the user's deny rules. */
function workArgs(): string[] {
  return ["--permission-mode", "acceptEdits", "--permission-prompt-tool", "stdio", "--disallowedTools", WITHHELD_TOOLS];
}

/** Hooks and MCP servers can write, and the worker could have planted them. */
function readOnlyArgs(): string[] {
  return [
    ["--permission-mode", "dontAsk", "--tools", READING_TOOLS, "--allowedTools", READING_TOOLS],
    ["--strict-mcp-config", "--settings", JSON.stringify({ disableAllHooks: true })],
  ].flat();
}

function mcpConfig({ url }: ToolServer): string {
  // Claude Code fills in the variable, so the token stays off the command line.
  const headers = { Authorization: `Bearer \${GOAL_MCP_BEARER}` };
  return JSON.stringify({ mcpServers: { [TOOL_SERVER]: { type: "http", url, headers, alwaysLoad: true } } });
}

function environment(env: Env, tools: ToolServer | null): Env {
  return {
    ...withoutProxy(env),
    GOAL_MCP_BEARER: tools?.token,
    // One retry renews an expired login. Goalpost waits out anything longer.
    CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "1",
    // A background task would outlive the result and call the model on its own.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    // Set when Goalpost was itself started from Claude Code.
    CLAUDECODE: undefined,
  };
}
