import { existsSync } from "node:fs";
import { messageOf } from "../goal/errors.ts";
import type { Notice } from "../goal/records.ts";
import type { NotifyTarget } from "../goal/spec.ts";
import { oneLine } from "../goal/text.ts";
import { failureOf } from "../process/run.ts";
import { openScope } from "../process/scope.ts";
import type { Command, Env } from "../process/types.ts";
import { desktopCommand, desktopProblem } from "./desktop.ts";
import { findVoice, NO_VOICE, speechCommand } from "./speech.ts";
import { postWebhook, webhookName, webhookProblem } from "./webhook.ts";

const DEADLINE_MS = 8000;
/** Speaking takes its time even when all is well. */
const SPEECH_DEADLINES = 3;

export interface NotifyOptions {
  env: Env;
  bell(): void;
  deadlineMs?: number;
}

/** Tells every target at once. Never throws: it returns a sentence for each target that failed. */
export async function notify(notice: Notice, targets: NotifyTarget[], options: NotifyOptions): Promise<string[]> {
  const failures = await Promise.all(
    targets.map(async (target) => {
      const failure = await deliver(notice, target, options).catch(messageOf);
      return failure === null ? [] : `${nameOf(target)} failed: ${oneLine(failure, 300)}.`;
    }),
  );
  return failures.flat();
}

/** Why a target cannot work here, as far as can be told without notifying anyone. */
export async function notifierProblem(target: NotifyTarget, env: Env): Promise<string | null> {
  const problem = await problemOf(target, env);
  return problem && `${nameOf(target)} cannot work: ${oneLine(problem, 300)}.`;
}

async function deliver(notice: Notice, target: NotifyTarget, options: NotifyOptions): Promise<string | null> {
  const { env, deadlineMs = DEADLINE_MS } = options;
  switch (target.kind) {
    case "bell":
      options.bell();
      return null;
    case "desktop":
      // It is on by default, so a machine without a desktop is no failure.
      return desktopProblem(env) ? null : run(desktopCommand(notice), env, deadlineMs);
    case "speak": {
      const voice = findVoice(env);
      return voice ? run(speechCommand(voice, notice), env, deadlineMs * SPEECH_DEADLINES) : NO_VOICE;
    }
    case "webhook":
      return postWebhook(target, notice, deadlineMs);
    case "command": {
      const cwd = existsSync(notice.workspace) ? notice.workspace : "/";
      return run({ run: target.command, cwd, input: `${JSON.stringify(notice)}\n` }, env, deadlineMs);
    }
  }
}

async function problemOf(target: NotifyTarget, env: Env): Promise<string | null> {
  switch (target.kind) {
    case "bell":
      return null;
    case "desktop":
      return desktopProblem(env);
    case "speak":
      return findVoice(env) ? null : NO_VOICE;
    case "webhook":
      return webhookProblem(target);
    case "command":
      return run({ run: ["/bin/sh", "-n", "-c", target.command], cwd: "/" }, env, DEADLINE_MS);
  }
}

/** One that hangs is ended with all it started. One that exits may leave a job behind, such as a sound that plays on. */
function run(command: Command, env: Env, deadlineMs: number): Promise<string | null> {
  return failureOf(openScope({ env }), command, deadlineMs);
}

function nameOf(target: NotifyTarget): string {
  if (target.kind === "webhook") return webhookName(target);
  return { bell: "The bell", desktop: "The desktop notification", speak: "Speech", command: "The notify command" }[
    target.kind
  ];
}
