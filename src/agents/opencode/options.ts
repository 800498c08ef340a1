import { parseArgs } from "node:util";
import { InputError, messageOf } from "../../goal/errors.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";

/** What goes with every prompt. */
export interface PromptOptions {
  model?: { providerID: string; modelID: string };
  agent?: string;
  variant?: string;
}

/** The server takes with a prompt what `opencode run` takes as flags. */
export function promptOptions({ model: named, args }: NamedAgentSpec): PromptOptions {
  const { model = named, ...rest } = flags(args);
  if (!model) return rest;
  const [, providerID, modelID] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  if (providerID && modelID) return { ...rest, model: { providerID, modelID } };
  throw new InputError(`OpenCode names a model as PROVIDER/MODEL, not "${model}". \`opencode models\` lists them.`);
}

function flags(args: string[]) {
  const text = { type: "string" } as const;
  try {
    return parseArgs({ args, options: { model: { ...text, short: "m" }, agent: text, variant: text } }).values;
  } catch (error) {
    throw new InputError(`OpenCode takes --agent, --variant and --model after "--". ${messageOf(error)}`);
  }
}
