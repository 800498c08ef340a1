import { type Check, DEFAULT_CHECK_TIMEOUT_MS } from "../spec.ts";
import { type Field, present } from "./field.ts";
import { parseDurationMs } from "./quantities.ts";
import { show } from "./text.ts";

const CHECK_KEYS = ["name", "run", "final", "hidden", "timeout", "junit"] as const;

// Node's timers fire at once when they are set for more than 2^31 ms.
const MAX_TIMEOUT_DAYS = 24;

export function commandCheck(run: string): Check {
  return { name: run, run, final: false, hidden: false, timeoutMs: DEFAULT_CHECK_TIMEOUT_MS };
}

/** The same check given twice counts once; two different ones need different names. */
export function readChecks(items: Field[]): Check[] {
  const checks = new Map<string, Check>();
  let unnamedHidden = 0;
  for (const item of items) {
    const check = readCheck(item, () => `hidden check ${++unnamedHidden}`);
    const namesake = checks.get(check.name);
    if (namesake && JSON.stringify(namesake) !== JSON.stringify(check)) {
      item.fail(`two checks are named ${show(check.name)}. Give each a name of its own.`);
    }
    checks.set(check.name, check);
  }
  return [...checks.values()];
}

function readCheck(item: Field, hiddenName: () => string): Check {
  if (!item.isMap) return commandCheck(readCommand(item));
  const keys = item.keys(CHECK_KEYS, (key) => (/\s/.test(key) ? 'Put a command that holds ": " in quotes.' : null));
  const run = readCommand(keys.run ?? item.fail('this check has no command. Add one, such as "run: npm test".'));
  const hidden = keys.hidden?.boolean() ?? false;
  return present({
    name: keys.name?.text("a name") ?? (hidden ? hiddenName() : run),
    run,
    final: (keys.final?.boolean() ?? false) || hidden,
    hidden,
    timeoutMs: keys.timeout ? readTimeoutMs(keys.timeout) : DEFAULT_CHECK_TIMEOUT_MS,
    junit: keys.junit?.text("a glob"),
  });
}

export function readCommand(field: Field): string {
  const command = field.text("a shell command");
  // YAML reads `checks: [ -f out.txt ]` as a list that holds "-f out.txt".
  if (command.startsWith("-")) field.fail(`${show(command)} is not a command. Put the whole command in quotes.`);
  return command;
}

export function readTimeoutMs(field: Field): number {
  const ms = field.parsed(parseDurationMs);
  if (ms <= MAX_TIMEOUT_DAYS * 86_400_000) return ms;
  return field.fail(`${show(field.value)} is too long. Use at most ${MAX_TIMEOUT_DAYS} days.`);
}
