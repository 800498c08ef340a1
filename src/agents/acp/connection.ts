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
import { readForAgent } from "./permissions.ts";
import type { AcpCommand } from "./program.ts";

export interface Listener {
  update(notification: SessionNotification): void;
  permission(request: RequestPermissionRequest): RequestPermissionResponse;
  /** Hears each method as it arrives, and gives the result of one that is outside the protocol. */
  extension?(method: string): object | undefined;
  /** Gets each line of JSON that is no part of the protocol. */
  aside?(line: object): void;
}

export interface Connection extends JsonProgram {
  agent: ClientContext;
}

/** Starts the program and connects to it. */
export function connect({ run, env }: AcpCommand, turn: TurnRequest, listener: Listener): Connection {
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const writer = incoming.writable.getWriter();
  const { child, ended, send } = startJsonLines(turn, {
    run,
    env: { ...withoutProxy(turn.scope.env), ...env },
    keepInputOpen: true,
    onLine: (line) => ("jsonrpc" in line ? read(line as AnyMessage) : listener.aside?.(line)),
  });

  function read(message: AnyMessage): void {
    const { id, method, params } = message as { id?: unknown; method?: string; params?: unknown };
    const result = method && listener.extension?.(method);
    // Updates skip the SDK, which prints every kind that it does not know on the user's terminal.
    if (method && id === undefined) {
      if (method === "session/update") hear(listener, params);
    } else if (result) send({ jsonrpc: "2.0", id, result });
    else writer.write(message).catch(ignore);
  }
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
  return { agent, child, send, ended };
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
