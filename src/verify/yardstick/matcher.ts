import type { Check } from "../../goal/spec.ts";
import { globMatcher, negatedGlobs } from "../globs.ts";
import { callsOf } from "./calls.ts";
import { GENERATED, isTestPath } from "./paths.ts";
import { configAt } from "./runner-config.ts";
import { simpleCommands } from "./shell.ts";

export interface YardstickRules {
  checks: Check[];
  /** Added to the default yardstick; one that starts with `!` is taken out of it. */
  globs: string[];
}

/** An ignored file that matches is snapshotted, and these hold keys. */
const PRIVATE = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.env(\.[\w.]+)?|(secrets?|credentials)\.\w+)$|\.(pem|key|p12)$/;

/** Whether a file belongs to the yardstick as a whole, as far as its path and the checks' own words tell. */
export function yardstickMatcher({ checks, globs }: YardstickRules): (path: string) => boolean {
  const lines = checks.flatMap(({ run }) => run ?? []);
  const commands = lines.join("\n");
  const judges = lines
    .flatMap((line) => simpleCommands(line, ".").flatMap(callsOf))
    .flatMap((call) => (call.kind === "file" && call.role === "judge" ? call.path : []));
  const isNamed = globMatcher(judges);
  const isAdded = globMatcher(globs);
  const isExcluded = globMatcher(negatedGlobs(globs));
  const byDefault = (path: string) => isTestPath(path) || configAt(path, commands) !== undefined || isNamed(path);
  return (path) =>
    isAdded(path) || (!GENERATED.test(path) && byDefault(path) && !PRIVATE.test(path) && !isExcluded(path));
}
