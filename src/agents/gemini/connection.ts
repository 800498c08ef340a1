import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { PermissionOption, SessionUpdate } from "@agentclientprotocol/sdk";
import { answerPermission } from "../acp/permissions.ts";
import type { TurnRequest } from "../agent.ts";
import { type JsonProgram, startJsonLines } from "../json-lines.ts";
import { awaitedReplies } from "../replies.ts";
import { supportFile } from "../support-file.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { Ask, Dialect } from "./dialect.ts";
import { type Answer, type Note, PROBE } from "./probe.ts";

interface Rpc {
  id?: string | number;
  method?: string;
  params?: { update?: SessionUpdate; options?: PermissionOption[] };
  result?: unknown;
  error?: { message: string; data?: { details?: string } };
}

export interface Listener {
  note(note: Note): void;
  update(update: SessionUpdate): void;
}

export interface Connection {
  program: JsonProgram;
  ask: Ask;
  answerProbe(answer: Answer): void;
}

const NO_SUCH_METHOD = { code: -32601, message: "Method not found" };

/** Starts the program with the probe in it. Notes and protocol share one stream, and so keep their order. */
export function connect({ run, env, extensions }: Dialect, turn: TurnRequest, listener: Listener): Connection {
  const answerFile = `answer-${randomUUID()}.json`;
  const answerProbe = (answer: Answer) => supportFile(turn, answerFile, JSON.stringify(answer));
  const answerPath = answerProbe({ number: 0, variables: null });
  const probe = pathToFileURL(supportFile(turn, "goalpost-probe.mjs", PROBE)).href;
  const { NODE_OPTIONS: own = "" } = turn.scope.env;
  const program = startJsonLines(turn, {
    run,
    env: { ...env, NODE_OPTIONS: `${own} --import=${probe}`, GOAL_NODE_OPTIONS: own, GOAL_ANSWER_FILE: answerPath },
    keepInputOpen: true,
    onLine: (line) => ("goalpost" in line ? listener.note(line as Note) : read(line)),
  });
  const replies = awaitedReplies(program.ended);
  void Promise.allSettled([program.ended.then(() => rm(answerPath))]);
  const send = (message: object) => program.send({ jsonrpc: "2.0", ...message });

  function read({ id, method, params, result, error }: Rpc): void {
    if (!method) {
      replies.settle(String(id), result, error && [error.message, error.data?.details ?? []].flat().join(": "));
    } else if (method === "session/request_permission") {
      send({ id, result: answerPermission(params?.options ?? [], !isReadOnly(turn)) });
    } else if (method === "session/update" && params?.update) {
      const update = extensions ? extensions.translate(params.update) : params.update;
      if (update) listener.update(update);
    } else {
      const answer = extensions?.hear(method);
      if (id !== undefined) send(answer ? { id, result: answer } : { id, error: NO_SUCH_METHOD });
    }
  }

  return { program, answerProbe, ask: (method, params) => replies.ask((id) => send({ id, method, params })) };
}
