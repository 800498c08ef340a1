import { join } from "node:path";
import { homeOf } from "../goal/env.ts";
import type { Failure } from "../goal/records.ts";
import { cacheHome } from "../process/sandbox/places.ts";
import type { Env } from "../process/types.ts";
import { programAgent } from "./acp/agent.ts";
import type { RecordEntry, Records } from "./acp/program.ts";
import type { Adapter, UsageEvent } from "./agent.ts";
import { classifyHttp, classifyText } from "./failures.ts";
import { followFile } from "./growing-file.ts";
import { parseObject } from "./json-lines.ts";

const INSTALL = "npm install -g @github/copilot";
const READ_ONLY = ["--available-tools", "view", "grep", "glob"];
const RETRY = /^Info: Request failed [^\n]* Retrying\.\.\.$/;

interface Usage
  extends Partial<Record<"inputTokens" | "outputTokens" | "cacheReadTokens" | "cacheWriteTokens", number>> {
  model: string;
  interactionType?: string;
  isByok?: boolean;
}

interface SessionError {
  errorType: string;
  message: string;
  statusCode?: number;
}

type Line = { agentId?: string } & (
  | { type: "session.usage_record"; data: { usage: Usage } }
  | { type: "session.error"; data: SessionError }
  | { type: "assistant.message"; data: { toolRequests?: unknown[] } }
  | { type: "abort" | "user.message" | "assistant.turn_start" | "assistant.turn_end" }
);

export const copilot: Adapter = {
  program: "copilot",
  install: INSTALL,
  statePaths: (env) => [home(env), env.COPILOT_CACHE_HOME || join(cacheHome(env), "copilot")],
  settings: (env) => ({
    folder: home(env),
    always: ["mcp-config.json", "instructions", "hooks", "skills", "agents", "extensions", "installed-plugins"],
    blanks: { "mcp-config.json": '{"mcpServers":{}}\n' },
    ifPresent: ["settings.json", "lsp-config.json", "permissions-config.json"],
  }),
  create: ({ name, model, args }) =>
    programAgent({
      name,
      install: INSTALL,
      login: "Run `copilot login`, or set COPILOT_GITHUB_TOKEN.",
      command: (readOnly) => ({
        run: [
          "copilot",
          ...args,
          "--acp",
          "--no-ask-user",
          ...(model ? ["--model", model] : []),
          ...(readOnly ? READ_ONLY : []),
        ],
      }),
      noteIn: (text) => (RETRY.test(text) ? { kind: "warning" } : undefined),
      openRecords,
    }),
};

function home(env: Env): string {
  return env.COPILOT_HOME || join(homeOf(env), ".copilot");
}

/** Only the session's log tells an error from a message that begins with "Error". */
function openRecords(session: string, env: Env): Records {
  const entries: RecordEntry[] = [];
  let promptsEnded = 0;
  // Copilot's "turn" is one request. The prompt has ended with one that calls no tool, unless another follows.
  let ended = false;
  let callsTools = true;
  const readOn = followFile(join(home(env), "session-state", session, "events.jsonl"), "end", (text) => {
    const line = parseObject(text) as Line | null;
    if (line?.type === "session.usage_record") entries.push(usageOf(line.data.usage, line.agentId !== undefined));
    if (!line || line.agentId !== undefined) return;
    if (line.type === "session.error") entries.push({ type: "failure", failure: failureOf(line.data) });
    if (line.type === "assistant.message") callsTools = Boolean(line.data.toolRequests?.length);
    if (line.type === "user.message" && ended) promptsEnded += 1;
    if (line.type === "user.message" || line.type === "assistant.turn_start") [ended, callsTools] = [false, true];
    else if (line.type === "assistant.turn_end") ended ||= !callsTools;
    else if (line.type === "session.error" || line.type === "abort") ended = true;
  });
  return {
    read() {
      readOn();
      return entries.splice(0);
    },
    promptsEnded: () => promptsEnded + Number(ended),
  };
}

function usageOf(usage: Usage, subagent: boolean): UsageEvent {
  const { inputTokens = 0, cacheReadTokens: cached = 0, cacheWriteTokens: cacheWrite = 0, outputTokens = 0 } = usage;
  return {
    type: "usage",
    tokens: { input: inputTokens - cached - cacheWrite, cached, cacheWrite, output: outputTokens },
    model: usage.model,
    subagent,
    subscription: !usage.isByok,
    aggregate: usage.interactionType === "conversation-compaction",
  };
}

function failureOf({ errorType, message, statusCode }: SessionError): Failure {
  const failure = statusCode ? classifyHttp({ status: statusCode, message }) : classifyText(message);
  if (errorType === "authentication") return { ...failure, kind: "auth" };
  return errorType === "quota" ? { ...failure, kind: "usage_limit" } : failure;
}
