import type { Env } from "../../process/types.ts";
import { secretsIn } from "../../store/secrets.ts";
import { isProviderKey, setting } from "./providers.ts";

export const REDACTED = "[provider key hidden]";

/** Anything shorter is a placeholder, such as "ollama", and would match ordinary text. */
const SHORTEST_KEY = 16;

export interface Secrets {
  /** Laid over a command's environment, this removes the keys. */
  unset: Env;
  redact(text: string): string;
}

export function findSecrets(env: Env, inUse: string[]): Secrets {
  const variables = Object.keys(env).filter((name) => isProviderKey(name) || inUse.includes(name));
  const keys = variables.map((name) => setting(env, name) ?? "").filter((key) => key.length >= SHORTEST_KEY);
  // Commands may need the user's other keys. The model does not, and its conversation is saved in the store.
  keys.push(...secretsIn(env).map(({ value }) => value));
  return {
    unset: Object.fromEntries(variables.map((name) => [name, undefined])),
    redact: (text) => keys.reduce((rest, key) => rest.replaceAll(key, REDACTED), text),
  };
}
