import type { NamedAgentSpec } from "../../goal/spec.ts";
import { mayWrite } from "../../process/sandbox.ts";
import type { TurnRequest } from "../agent.ts";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { AppServer } from "./app-server.ts";
import { AccountReply, ConfigReply, ThreadReply } from "./protocol.ts";

/** Settings for one thread. They are laid over the user's own, and saved nowhere. */
const ALWAYS = {
  // Codex's own goal loop would compete with this one.
  "features.goals": false,
  // Goalpost waits out a long outage itself.
  "features.unbounded_connection_retries": false,
  // A steering message would drop the request in flight, whose tokens are then never reported.
  "features.instant_interrupt": false,
};

/** These run outside Codex's sandbox, and the worker could have planted them. */
const READ_ONLY = { "features.hooks": false, "features.plugins": false, "features.apps": false, notify: [] };

/** Greets the server, and starts, resumes or forks the turn's thread. */
export async function openThread(server: AppServer, spec: NamedAgentSpec, turn: TurnRequest, tools: ToolServer | null) {
  await server.ask("initialize", { clientInfo: { name: "goalpost", version: "1" } });
  server.send({ method: "initialized" });
  const { config } = ConfigReply.parse(await server.ask("config/read", { cwd: turn.cwd }));
  // `codex exec` reads this variable, but the server does not.
  const apiKey = turn.scope.env.CODEX_API_KEY;
  if (apiKey && config.cli_auth_credentials_store === "ephemeral") {
    await server.ask("account/login/start", { type: "apiKey", apiKey });
  }
  const { account, requiresOpenaiAuth } = AccountReply.parse(await server.ask("account/read", {}));
  if (requiresOpenaiAuth && !account) throw new Error("Codex is not logged in.");

  const { conversation } = turn;
  const method = conversation ? (conversation.fork ? "thread/fork" : "thread/resume") : "thread/start";
  const reply = await server.ask(method, {
    ...(conversation && { threadId: conversation.id, excludeTurns: true }),
    ...(conversation?.fork && { ephemeral: true }),
    model: spec.model,
    approvalPolicy: "never",
    sandbox: needsOwnSandbox(turn) ? "read-only" : "danger-full-access",
    config: settings(turn, Object.keys(config.mcp_servers ?? {}), tools),
  });
  return { ...ThreadReply.parse(reply), subscription: requiresOpenaiAuth && account?.type === "chatgpt" };
}

/** Codex reads files through its shell, so a read-only turn has to keep the shell and confine it. */
function needsOwnSandbox(turn: TurnRequest): boolean {
  return isReadOnly(turn) && mayWrite(turn.scope.confinement, turn.cwd);
}

function settings(turn: TurnRequest, userServers: string[], tools: ToolServer | null): object {
  // A server that `goal install` added cannot reach the store from inside a turn.
  const withheld = userServers.filter((name) => isReadOnly(turn) || name === TOOL_SERVER);
  return {
    ...ALWAYS,
    ...(isReadOnly(turn) && READ_ONLY),
    ...Object.fromEntries(withheld.map((name) => [`mcp_servers.${name}.enabled`, false])),
    ...(tools && {
      [`mcp_servers.${TOOL_SERVER}_turn`]: {
        url: tools.url,
        http_headers: { Authorization: `Bearer ${tools.token}` },
        // Or the first request could be made before the tools are known.
        required: true,
        default_tools_approval_mode: "approve",
        omit_tools_from: ["deferred"],
      },
    }),
  };
}
