import {
  type AnyMessage,
  type ClientContext,
  client,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from "@agentclientprotocol/sdk";
import { messageOf } from "../../goal/errors.ts";
import type { TurnRequest } from "../agent.ts";
import { type JsonProgram, startJsonLines } from "../json-lines.ts";
import { withoutProxy } from "../tool-server.ts";
import { isReadOnly } from "../turn-tools.ts";
import { readForAgent } from "./permissions.ts";
import type { AcpProgram } from "./program.ts";

export interface Listener {
  update(notification: SessionNotification): void;
  permission(request: RequestPermissionRequest): RequestPermissionResponse;
}

export interface Connection extends JsonProgram {
  agent: ClientContext;
}

/** Starts the program and connects to it. */
export function connect(program: AcpProgram, turn: TurnRequest, listener: Listener): Connection {
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const writer = incoming.writable.getWriter();
  const { run, env } = program.command(isReadOnly(turn), turn.scope.env);
  const { child, ended, send } = startJsonLines(turn, {
    run,
    env: { ...withoutProxy(turn.scope.env), ...env },
    keepInputOpen: true,
    onLine(line) {
      if (!("jsonrpc" in line)) return;
      const message = line as AnyMessage;
      // Updates skip the SDK, which prints every kind that it does not know on the user's terminal.
      if (!("method" in message) || "id" in message) writer.write(message).catch(ignore);
      else if (message.method === "session/update") hear(listener, message.params);
    },
  });
  void ended.then(() => writer.close()).catch(ignore);

  const app = client({ name: "goalpost" }).onRequest("session/request_permission", ({ params }) =>
    listener.permission(params),
  );
  app.onRequest("fs/read_text_file", ({ params }) => {
    try {
      return { content: readForAgent(turn, params) };
    } catch (error) {
      throw RequestError.invalidParams(undefined, messageOf(error));
    }
  });
  const { agent } = app.connect({ readable: incoming.readable, writable: new WritableStream({ write: send }) });
  return { agent, child, send, ended: ended.then((ending) => ({ ...ending, program: program.name })) };
}

function hear(listener: Listener, params: unknown): void {
  try {
    listener.update(params as SessionNotification);
  } catch (error) {
    // An update of the wrong shape is passed over.
    if (!(error instanceof TypeError)) throw error;
  }
}

/** Nobody reads once the connection has closed. */
function ignore(): void {}
