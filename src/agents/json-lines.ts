import { boundedOutput, lineReader } from "../process/output.ts";
import type { Child, Command, Exit } from "../process/types.ts";
import type { TurnOutcome, TurnRequest } from "./agent.ts";
import { classifyText } from "./failures.ts";

const STDERR_TAIL_BYTES = 4000;

export interface JsonCommand extends Pick<Command, "env" | "input" | "keepInputOpen" | "signal" | "stopSignal"> {
  run: readonly [string, ...string[]];
  /** Gets each line of standard output that is a JSON object. */
  onLine(line: object): void;
  /** Gets the other lines. */
  onText?(line: string): void;
}

export interface Ending {
  program: string;
  exit: Exit;
  /** The end of standard error. */
  stderr: string;
}

export interface JsonProgram {
  child: Child;
  /** Writes one line of JSON to a program that was started with `keepInputOpen`. */
  send(message: object): void;
  /** Settles after the last line was handed over. Never rejects. */
  ended: Promise<Ending>;
}

/** Starts an agent's program in the turn's folder and sandbox. Only `command.signal` stops it. */
export function startJsonLines(turn: TurnRequest, { onLine, onText, ...command }: JsonCommand): JsonProgram {
  const stderr = boundedOutput(0, STDERR_TAIL_BYTES);
  const lines = lineReader((line) => {
    const value = parseObject(line);
    if (value) onLine(value);
    else onText?.(line);
  });
  const child = turn.scope.start({
    ...command,
    cwd: turn.cwd,
    env: { ...turn.env, ...command.env },
    onStdout: lines.push,
    onStderr: stderr.push,
  });
  const ended = child.exited.then((exit) => {
    lines.end();
    return { program: command.run[0], exit, stderr: stderr.text().trim() };
  });
  return { child, ended, send: (message) => child.write(`${JSON.stringify(message)}\n`) };
}

/** Runs an agent's program until it ends or the turn is aborted. */
export function runJsonLines(turn: TurnRequest, command: JsonCommand): Promise<Ending> {
  return startJsonLines(turn, { signal: turn.signal, ...command }).ended;
}

/** The outcome of a program that ended without giving a result. `install` says how to get the program. */
export function outcomeOfEnding(turn: TurnRequest, { program, exit, stderr }: Ending, install: string): TurnOutcome {
  if (turn.signal.aborted) return { kind: "stopped" };
  if (exit.code === 127) {
    const message = `${program} was not found. Install it with: ${install}`;
    return { kind: "failed", failure: { kind: "missing", message } };
  }
  const failure = classifyText(stderr);
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  const message = `${program} ${how}${failure.message ? `: ${failure.message}` : " and gave no result."}`;
  return { kind: "failed", failure: { ...failure, message } };
}

/** Programs print banners and warnings between their events. */
export function parseObject(line: string): object | null {
  try {
    return line.startsWith("{") ? JSON.parse(line) : null;
  } catch {
    return null;
  }
}
