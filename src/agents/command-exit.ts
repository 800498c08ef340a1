import { stripVTControlCharacters } from "node:util";
import type { Failure } from "../goal/records.ts";
import type { CommandAgentSpec } from "../goal/spec.ts";
import { boundedOutput } from "../process/output.ts";
import { shellQuote } from "../process/program.ts";
import type { Exit } from "../process/types.ts";
import { classifyText } from "./failures.ts";

const TAIL_BYTES = 2000;
const TAIL_LINES = 12;

export function commandLine({ command, args }: CommandAgentSpec): string {
  return [command.trimEnd(), ...args.map(shellQuote)].join(" ");
}

/** The last lines that a program printed, which is where it says why it failed. */
export function lastWords() {
  const { push, text } = boundedOutput(0, TAIL_BYTES);
  const lines = () => stripVTControlCharacters(text()).trim().split(/\r*\n/);
  return { push, text: () => lines().slice(-TAIL_LINES).join("\n") };
}

/** Why a program ended before its work did. */
export function exitFailure(name: string, { code, signal }: Exit, output: string): Failure {
  const ending = code === null ? `${name} was ended by ${signal}.` : `${name} exited with code ${code}.`;
  const message = `${ending}\n${output}`.trim();
  if (code === 126 || code === 127) {
    return { kind: "missing", message: `${message}\nCheck that the program is installed, executable and on PATH.` };
  }
  return { ...classifyText(output), message };
}
