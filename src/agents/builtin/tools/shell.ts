import { plain } from "../../../goal/text.ts";
import { boundedOutput } from "../../../process/output.ts";
import { findProgram } from "../../../process/program.ts";
import { runCommand } from "./command.ts";
import type { Tool } from "./tool.ts";

const DEFAULT_SECONDS = 600;
const MAX_SECONDS = 86_400;

export const shell: Tool<{ command: string; timeout?: number }> = {
  name: "shell",
  description: `Run a command in a new shell in the project folder. timeout is in seconds, ${DEFAULT_SECONDS} by default. Start servers with & and send their output to a file.`,
  parameters: {
    type: "object",
    properties: { command: { type: "string" }, timeout: { type: "number" } },
    required: ["command"],
  },
  async run({ command, timeout }, context) {
    const { turn, maxChars } = context;
    const seconds = timeout && timeout > 0 ? Math.min(timeout, MAX_SECONDS) : DEFAULT_SECONDS;
    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
    // Errors and summaries come last, so the end gets more room than the start.
    const third = Math.floor(maxChars / 3);
    const output = boundedOutput(third, 2 * third);
    const exit = await runCommand(context, {
      // Models write bash. One stream keeps errors in order with the rest.
      run: [findProgram("bash", turn.scope.env) ?? "/bin/sh", "-c", `exec 2>&1; ${command}`],
      cwd: turn.cwd,
      onStdout: output.push,
      onStderr: output.push,
      signal,
    });
    const text = plain(output.text().replace(/\r\n?/g, "\n")).trimEnd();
    if (exit.code === 0 && !signal.aborted) return text || "[No output.]";
    const ending = exit.signal ? `Ended by ${exit.signal}` : `Exit code ${exit.code}`;
    throw new Error(`${text}\n[${signal.aborted ? `Stopped at the timeout of ${seconds} s` : ending}.]`.trimStart());
  },
};
