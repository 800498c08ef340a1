import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { RequestError, type SessionUpdate } from "@agentclientprotocol/sdk";
import { connect } from "../acp/connection.ts";
import { answerPermission } from "../acp/permissions.ts";
import type { TurnRequest } from "../agent.ts";
import type { JsonProgram } from "../json-lines.ts";
import { ProgramEnded } from "../replies.ts";
import { supportFile } from "../support-file.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { Ask, Dialect } from "./dialect.ts";
import { type Answer, type Note, PROBE } from "./probe.ts";

export interface Listener {
  note(note: Note): void;
  update(update: SessionUpdate): void;
}

export interface Launched {
  program: JsonProgram;
  ask: Ask;
  answerProbe(answer: Answer): void;
}

/** Starts the program with the probe in it. Notes and updates share one stream, and so keep their order. */
export function launch({ run, env, extensions }: Dialect, turn: TurnRequest, listener: Listener): Launched {
  const answerFile = `answer-${randomUUID()}.json`;
  const answerProbe = (answer: Answer) => supportFile(turn, answerFile, JSON.stringify(answer));
  const answerPath = answerProbe({ number: 0, variables: null });
  const probe = pathToFileURL(supportFile(turn, "goalpost-probe.mjs", PROBE)).href;
  const { NODE_OPTIONS: own = "" } = turn.scope.env;
  const probing = { NODE_OPTIONS: `${own} --import=${probe}`, GOAL_NODE_OPTIONS: own, GOAL_ANSWER_FILE: answerPath };
  const command = { run, env: { ...env, ...probing } };
  const program = connect(command, turn, {
    update({ update: sent }) {
      const update = extensions ? extensions.translate(sent) : sent;
      if (update) listener.update(update);
    },
    permission: ({ options }) => answerPermission(options, !isReadOnly(turn)),
    extension: extensions?.hear,
    aside(line) {
      if ("goalpost" in line) listener.note(line as Note);
    },
  });
  void Promise.allSettled([program.ended.then(() => rm(answerPath))]);
  return { program, answerProbe, ask: (method, params) => program.agent.request(method, params).catch(explain) };
}

/** Both programs give the cause of an error in its details. */
function explain(error: unknown): never {
  if (!(error instanceof RequestError)) throw new ProgramEnded();
  throw new Error([error.message, Object(error.data).details ?? []].flat().join(": "));
}
