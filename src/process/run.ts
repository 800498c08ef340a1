import { boundedOutput } from "./output.ts";
import type { Command, Scope } from "./types.ts";

/** Runs a small helper program. Null if it succeeded, else what it said or how it ended. */
export async function failureOf(scope: Scope, command: Command, timeoutMs: number): Promise<string | null> {
  const errors = boundedOutput(0, 400);
  const signal = AbortSignal.timeout(timeoutMs);
  const exit = await scope.start({ ...command, signal, onStderr: errors.push }).exited;
  if (signal.aborted) return `it did not finish within ${timeoutMs / 1000} s`;
  if (exit.code === 0) return null;
  const ending = exit.signal ? `it was ended by ${exit.signal}` : `it exited with code ${exit.code}`;
  const said = errors.text().trim().split("\n").at(-1);
  return said ? `${ending} (${said})` : ending;
}
