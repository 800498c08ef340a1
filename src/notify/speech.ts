import type { Notice } from "../goal/records.ts";
import { oneLine } from "../goal/text.ts";
import { findProgram } from "../process/program.ts";
import type { Command, Env } from "../process/types.ts";

/** About fifteen seconds of speech. */
const MAX_CHARACTERS = 240;
const VOICES = process.platform === "darwin" ? ["say"] : ["espeak-ng", "espeak", "say"];

export const NO_VOICE =
  process.platform === "darwin"
    ? "say is not on the PATH"
    : "espeak-ng is missing; run `sudo apt-get install espeak-ng`";

export function findVoice(env: Env): string | undefined {
  return VOICES.find((name) => findProgram(name, env));
}

/** The text goes to standard input, where it cannot be an option. Both voices take [[...]] in it for commands. */
export function speechCommand(voice: string, notice: Notice): Command {
  return { run: [voice], cwd: "/", input: `${oneLine(notice.message.replace(/[[\]]/g, " "), MAX_CHARACTERS)}\n` };
}
