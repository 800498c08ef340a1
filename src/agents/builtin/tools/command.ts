import type { Command, Exit } from "../../../process/types.ts";
import type { ToolContext } from "./tool.ts";

/** Nobody is there to answer an editor or a password prompt. */
const UNATTENDED = { PAGER: "cat", GIT_PAGER: "cat", GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0" };

/** Runs a tool's program in the turn's sandbox, without the providers' keys, until it or the turn ends. */
export async function runCommand(
  { turn, secrets }: ToolContext,
  command: Command & { signal: AbortSignal },
): Promise<Exit> {
  const env = { ...UNATTENDED, ...turn.env, ...secrets.unset };
  const signal = AbortSignal.any([turn.signal, command.signal]);
  const child = turn.scope.start({ ...command, env, signal });
  const exit = await child.exited;
  // Its children may outlive it by a moment, and must not run beside the next call.
  return signal.aborted ? child.stop() : exit;
}
