import { type AgentFunction, type CustomAgent, functionAgent } from "../agents/function.ts";
import { InputError } from "../goal/errors.ts";
import type { Where } from "../goal/input/field.ts";
import { suggestion } from "../goal/input/nearest.ts";
import { parseSettings, type SettingsInput } from "../goal/input/schema.ts";
import type { CheckInput } from "../goal/input/settings-input.ts";
import type { Settings } from "../goal/settings.ts";
import type { CheckFunction } from "../verify/function-check.ts";
import type { Functions } from "./context.ts";

export type CustomCheck = Omit<CheckInput, "run" | "junit"> & { name: string; run: CheckFunction };

type AnyCheck = string | CheckInput | CheckFunction | CustomCheck;
type AnyAgent = AgentFunction | CustomAgent;

/** The settings that may be functions. */
export interface Custom {
  agent?: SettingsInput["agent"] | AnyAgent;
  review?: SettingsInput["review"] | AnyAgent;
  checks?: AnyCheck | readonly AnyCheck[];
}

export type GoalSettings = Omit<SettingsInput, keyof Custom> & Custom;

export interface Wording {
  /** @internal Names an option in an error, as the command line names its flags. */
  where?: Where;
}

/** Stands for a function while the rest of its check is read like any other. */
const FUNCTION = "\u2063function";

export function placeOf({ where }: Wording): Where {
  return where ?? ((path) => `The option ${path.join(".")}`);
}

/** An option that is not read must not pass in silence: it may be a limit. */
export function requireRunOptions(options: object, further: string[] = []): void {
  const known = ["signal", "detach", "onEvent", "bell", "agent", "review", "checks", ...further];
  const internal = ["where", "shown"];
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || internal.includes(key)) continue;
    if (!known.includes(key)) throw new InputError(`There is no option "${key}" here. ${suggestion(key, known)}`);
    if (key === "signal" && !(value instanceof AbortSignal))
      throw new InputError("The option signal must be an AbortSignal, such as controller.signal.");
    if ((key === "onEvent" || key === "bell") && typeof value !== "function")
      throw new InputError(`The option ${key} must be a function.`);
  }
}

/** Reads the caller's settings. Functions are kept apart, and stand in the settings by name. */
export function readSettings(options: GoalSettings, wording: Wording): { settings: Settings; functions: Functions } {
  const { plain, functions } = splitFunctions(options);
  const settings = parseSettings(plain, placeOf(wording));
  for (const check of settings.checks ?? []) if (check.run === FUNCTION) check.run = null;
  return { settings, functions };
}

export function splitFunctions(options: Custom): { plain: object; functions: Functions } {
  const functions: Functions = { agents: [], checks: {} };

  function agentName(given: Custom["agent" | "review"], fallback: string) {
    if (!isCustomAgent(given)) return given;
    const custom = typeof given === "function" ? { run: given } : given;
    const name = (custom.name ?? fallback).toLowerCase().replace(/[\s,:]+/g, "-");
    functions.agents.push(functionAgent(name, custom));
    return name;
  }

  function checkInput(given: AnyCheck, index: number) {
    const check = typeof given === "function" ? { name: nameOf(given) || `check ${index + 1}`, run: given } : given;
    if (typeof check !== "object" || typeof check?.run !== "function") return check;
    const name = check.name?.trim();
    if (!name || Object.hasOwn(functions.checks, name))
      throw new InputError("Each check that is a function needs a name of its own.");
    functions.checks[name] = check.run;
    return { ...check, run: FUNCTION };
  }

  const plain = {
    ...options,
    agent: agentName(options.agent, "function"),
    review: agentName(options.review, "reviewer"),
    checks: options.checks === undefined ? undefined : [options.checks].flat().map(checkInput),
  };
  return { plain, functions };
}

/** JavaScript names a function that is written in place after its key. */
function nameOf({ name }: CheckFunction): string {
  return name === "checks" ? "" : name;
}

function isCustomAgent(given: unknown): given is AnyAgent {
  return typeof given === "function" || typeof Object(given).run === "function";
}
