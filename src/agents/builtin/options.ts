import { parseArgs } from "node:util";
import type { ThinkingLevel } from "@earendil-works/pi-ai";
import { InputError, messageOf } from "../../goal/errors.ts";

/** What follows `--` on the command line. */
export interface Options {
  contextWindow: number | null;
  maxOutput: number | null;
  reasoning: ThinkingLevel | "off";
}

const LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
const USAGE = "The built-in agent takes --context-window TOKENS, --max-output TOKENS and --reasoning LEVEL.";

export function parseOptions(args: string[]): Options {
  const values = readFlags(args);
  const reasoning = LEVELS.find((level) => level === values.reasoning.toLowerCase());
  if (!reasoning) throw new InputError(`--reasoning is "${values.reasoning}". Use one of: ${LEVELS.join(", ")}.`);
  return {
    contextWindow: tokenCount("--context-window", values["context-window"], 2048),
    maxOutput: tokenCount("--max-output", values["max-output"], 16),
    reasoning,
  };
}

function readFlags(args: string[]) {
  const text = { type: "string" } as const;
  const options = { "context-window": text, "max-output": text, reasoning: { ...text, default: "medium" } };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new InputError(`${messageOf(error)}. ${USAGE}`);
  }
}

function tokenCount(flag: string, value: string | undefined, least: number): number | null {
  if (value === undefined) return null;
  const count = /^\d{1,9}k?$/i.test(value) ? Number(value.replace(/k/i, "000")) : 0;
  if (count < least) throw new InputError(`${flag} is "${value}". Give at least ${least} tokens, as in 8192 or 32k.`);
  return count;
}
