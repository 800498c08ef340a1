import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../goal/errors.ts";
import type { CommandAgentSpec } from "../goal/spec.ts";
import { asKeystrokes, underPseudoTerminal } from "../process/pty.ts";
import type { Agent, TurnOutcome, TurnRequest } from "./agent.ts";
import { commandLine, exitFailure, lastWords } from "./command-exit.ts";
import { CommandMessage } from "./command-message.ts";
import { commandProgress } from "./command-progress.ts";
import { withLoginFix } from "./failures.ts";

/** Any shell command as an agent: the prompt goes in, and its standard output is its final message. */
export function commandAgent(spec: CommandAgentSpec): Agent {
  return {
    name: spec.name,
    can: { resume: false, fork: false, usage: "none", tools: false, showsTools: false, steer: false },
    async run(turn) {
      if (turn.signal.aborted) return { kind: "stopped" };
      const promptFile = join(turn.stateDir, `prompt-${randomUUID()}.md`);
      try {
        writeFileSync(promptFile, turn.prompt, { mode: 0o600 });
        return await runCommand(spec, turn, promptFile).finally(() => rmSync(promptFile, { force: true }));
      } catch (error) {
        return { kind: "failed", failure: { kind: "other", message: messageOf(error) } };
      }
    },
  };
}

async function runCommand(spec: CommandAgentSpec, turn: TurnRequest, promptFile: string): Promise<TurnOutcome> {
  const clean = spec.pty ? withoutTerminalCodes : (text: string) => text;
  const message = new CommandMessage(clean);
  const progress = commandProgress(turn.emit);
  const [tail, errors] = [lastWords(), lastWords()];
  const line = commandLine(spec);
  const exit = await turn.scope.start({
    run: spec.pty ? underPseudoTerminal(line) : line,
    cwd: turn.cwd,
    env: { ...turn.env, GOAL_PROMPT_FILE: promptFile, GOAL_MODEL: spec.model ?? undefined },
    input: spec.pty ? asKeystrokes(turn.prompt) : turn.prompt,
    keepInputOpen: spec.pty,
    signal: turn.signal,
    onStdout(chunk) {
      message.push(chunk);
      tail.push(chunk);
      progress.push(chunk);
    },
    onStderr(chunk) {
      tail.push(chunk);
      errors.push(chunk);
      progress.alive();
    },
  }).exited;
  progress.end();
  if (turn.signal.aborted) return { kind: "stopped" };
  if (exit.code === 0) {
    // A script goes on after a step that failed, and this is all that tells of it.
    if (errors.text()) turn.emit({ type: "tool_result", id: "stderr", failed: false, output: errors.text() });
    return { kind: "finished", message: message.text() };
  }
  const failure = exitFailure(spec.name, exit, tail.text());
  return { kind: "failed", failure: withLoginFix(failure, "Log in to the agent, or set its API key.") };
}

function withoutTerminalCodes(text: string): string {
  // A lone carriage return starts the line again, as a spinner does.
  return stripVTControlCharacters(text).replace(/\r+\n?/g, "\n");
}
