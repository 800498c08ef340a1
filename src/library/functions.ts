import { InputError } from "../goal/errors.ts";
import { suggestion } from "../goal/input/nearest.ts";
import type { GoalSpec } from "../goal/spec.ts";
import type { Context, Functions } from "./context.ts";
import { type Custom, splitFunctions } from "./options.ts";

/* The store holds only the names of the caller's functions, so each new process is handed them again. */

export function keepFunctions(context: Context, { agents, checks }: Functions): void {
  const others = context.functions.agents.filter((old) => !agents.some(({ name }) => name === old.name));
  context.functions.agents = [...agents, ...others];
  Object.assign(context.functions.checks, checks);
}

/** Takes the functions among the options. One that the goal does not have would go unused, and is refused. */
export function takeFunctions(context: Context, options: Custom): void {
  const { spec } = context.ledger.sync();
  const { functions } = splitFunctions(options);
  const has = functionNames(spec);
  const named = [options.agent ?? []].flat().flatMap((agent) => (typeof agent === "string" ? agent.split(",") : []));
  const strangers = [
    ...functions.agents.filter(({ name }) => !has.agents.includes(name)).map(({ name }) => name),
    ...Object.keys(functions.checks).filter((name) => !has.checks.includes(name)),
    ...named.filter((agent) => !spec.agents.some(({ name }) => name === agent.split(":")[0]?.trim().toLowerCase())),
  ];
  if (strangers.length > 0) {
    const known = [...has.agents, ...has.checks];
    const advice = known.length > 0 ? `${suggestion(strangers[0] ?? "", known)} ` : "";
    throw new InputError(`The goal has no agent or check "${strangers[0]}". ${advice}\`edit\` changes the goal.`);
  }
  keepFunctions(context, functions);
}

/** Refuses a run that would come to a missing function only after it has spent a turn. */
export function requireFunctions({ ledger, functions }: Context, detach = false): void {
  const { agents, checks } = functionNames(ledger.state.spec);
  const [missing] = [
    ...agents.filter((name) => !functions.agents.some((agent) => agent.name === name)).map((name) => `agent "${name}"`),
    ...checks.filter((name) => !Object.hasOwn(functions.checks, name)).map((name) => `check "${name}"`),
  ];
  if (missing) throw new InputError(`The ${missing} is a function. Resume the goal from the program that has it.`);
  if (detach && agents.length + checks.length > 0)
    throw new InputError("A goal with functions as its agent or checks runs in the process that has them.");
}

function functionNames({ agents, reviewer, checks }: GoalSpec) {
  const all = reviewer && reviewer !== "worker" ? [...agents, reviewer] : agents;
  return {
    agents: all.filter(({ kind }) => kind === "function").map(({ name }) => name),
    checks: checks.filter(({ run }) => run === null).map(({ name }) => name),
  };
}
