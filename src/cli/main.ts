import { CommanderError } from "commander";
import { InputError, StorageError } from "../goal/errors.ts";
import { plain } from "../goal/text.ts";
import { withAgentArgs } from "./flags.ts";
import { isTerminal } from "./output.ts";
import { buildProgram } from "./program.ts";

const FAULT = 1;
const BAD_INPUT = 2;

/** The one place that prints errors and sets the exit code. */
export async function main(args: string[]): Promise<void> {
  // A closed terminal or pipe ends the command as a hang-up does, which pauses a running goal.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", () => process.emit("SIGHUP", "SIGHUP") || process.exit());
  }
  try {
    const program = buildProgram((code) => (process.exitCode = code));
    await program.parseAsync(withAgentArgs(withCommand(args)), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) process.stderr.write(`goal: ${plain(explain(error))}\n`);
    const askedFor = error instanceof CommanderError && error.exitCode === 0;
    process.exitCode = askedFor
      ? 0
      : error instanceof CommanderError || error instanceof InputError
        ? BAD_INPUT
        : FAULT;
  }
}

function withCommand(args: string[]): string[] {
  if (args[0] === "help") return [...args.slice(1, 2), "--help"];
  const isBare = args.length === 0 || /^--(id|json)\b/.test(args[0] ?? "");
  if (!isBare) return args;
  return [isTerminal() && !args.includes("--json") ? "view" : "status", ...args];
}

function explain(error: unknown): string {
  if (error instanceof InputError || error instanceof StorageError) return error.message;
  const { code, message, stack } = Object(error);
  if (code === "ENOSPC" || code === "EDQUOT")
    return `The disk is full (${message}). Free some space, then run \`goal resume\`.`;
  return `This is a fault in Goalpost. The goal is kept, and \`goal resume\` goes on with it.\n${stack ?? error}`;
}
