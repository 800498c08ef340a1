import type { Env } from "../process/types.ts";

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|WEBHOOK)(_|$)/i;
/** Keys that reach an agent's output from a file rather than from the environment. */
const KEY_SHAPE =
  /\b(?:sk-(?=[\w-]*\d)[\w-]{24,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|xox[abprs]-[\w-]{20,}|AKIA[A-Z\d]{16}|AIza[\w-]{35})/g;
const PLACEHOLDER = /\[secret \$(\w+)\]/g;

/** Paths, numbers and plain words are settings; replacing them would garble the record. */
function looksSecret(value: string): boolean {
  return value.length >= 8 && !/^[/~.]/.test(value) && /[a-z]/i.test(value) && (/\d/.test(value) || value.length >= 16);
}

/** The variables that hold keys, the longest key first, since it may contain another. */
export function secretsIn(env: Env): { name: string; value: string }[] {
  return Object.entries(env)
    .flatMap(([name, value]) => (value && SECRET_NAME.test(name) && looksSecret(value) ? [{ name, value }] : []))
    .sort((a, b) => b.value.length - a.value.length);
}

/** Makes a function that replaces the environment's keys, and well-known shapes of key, by placeholders. */
export function concealer(env: Env): (text: string) => string {
  const secrets = secretsIn(env);
  return (text) =>
    secrets
      .reduce((safe, { name, value }) => safe.replaceAll(value, () => `[secret $${name}]`), text)
      .replace(KEY_SHAPE, "[secret]");
}

/** Puts the environment's keys back into a stored value, such as a command that holds one. */
export function reveal<Value>(value: Value, env: Env): Value {
  return JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === "string" ? item.replace(PLACEHOLDER, (placeholder, name) => env[name] ?? placeholder) : item,
  );
}
