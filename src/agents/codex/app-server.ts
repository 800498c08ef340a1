import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { TurnRequest } from "../agent.ts";
import { startJsonLines } from "../json-lines.ts";
import { awaitedReplies } from "../replies.ts";
import { withoutProxy } from "../tool-server.ts";
import { Envelope, Notice } from "./protocol.ts";

const METHOD_NOT_FOUND = -32601;

export type AppServer = ReturnType<typeof startAppServer>;

/** Starts `codex app-server`. `onNotice` gets undefined for a notification that Goalpost has no use for. */
export function startAppServer(spec: NamedAgentSpec, turn: TurnRequest, onNotice: (notice?: Notice) => void) {
  // Keeps the login with a key from the environment in memory, where it cannot replace the user's own.
  const login = turn.scope.env.CODEX_API_KEY ? ["-c", 'cli_auth_credentials_store="ephemeral"'] : [];
  let listening = true;
  const program = startJsonLines(turn, {
    run: ["codex", "app-server", ...spec.args, ...login],
    env: withoutProxy(turn.scope.env),
    keepInputOpen: true,
    onLine(line) {
      if (!listening) return;
      const { id, method, result, error } = Envelope.safeParse(line).data ?? {};
      if (id === undefined) onNotice(Notice.safeParse(line).data);
      else if (method === undefined) replies.settle(String(id), result, error?.message);
      else program.send({ id, error: { code: METHOD_NOT_FOUND, message: "Nobody is here to answer." } });
    },
  });
  const replies = awaitedReplies(program.ended);
  return {
    ...program,
    stopListening() {
      listening = false;
    },
    ask: (method: string, params: object) => replies.ask((id) => program.send({ id, method, params })),
  };
}
