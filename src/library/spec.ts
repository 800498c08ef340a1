import { resolve } from "node:path";
import { DEFAULT_TIME_MS, defaultTurns } from "../goal/budget.ts";
import { type Env, withHome } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import { acceptanceLines } from "../goal/input/acceptance.ts";
import { present } from "../goal/input/field.ts";
import type { Task } from "../goal/records.ts";
import type { Settings } from "../goal/settings.ts";
import type { GoalSpec } from "../goal/spec.ts";
import { grouped } from "../goal/text.ts";

const LONGEST_OBJECTIVE = 2_000_000;

export function defaultSpec(agents: GoalSpec["agents"], openTasks: number): GoalSpec {
  return {
    objective: "",
    acceptance: [],
    file: null,
    checks: [],
    protect: [],
    yardstick: [],
    pauseOn: [],
    allowTestChanges: false,
    budget: { turns: defaultTurns(openTasks), timeMs: DEFAULT_TIME_MS, tokens: null, cost: null },
    agents,
    reviewer: null,
    context: "auto",
    tasksFile: null,
    planning: null,
    completionPromise: "COMPLETE",
    commit: true,
    sandbox: "named",
    writable: [],
    setup: null,
    prices: {},
    turnTimeoutMs: 2 * 3_600_000,
    idleTimeoutMs: 15 * 60_000,
    everyMs: null,
    step: false,
    parallel: 1,
    waitForQuota: true,
  };
}

export function withObjective(spec: GoalSpec, text: string): GoalSpec {
  const objective = typeof text === "string" ? text.replace(/\r\n?/g, "\n").trim() : "";
  if (!objective)
    throw new InputError('The objective is empty. Say what is to be done: goal run "Fix the failing tests".');
  if (objective.length > LONGEST_OBJECTIVE) {
    throw new InputError(
      `The objective is longer than ${grouped(LONGEST_OBJECTIVE)} characters. Move detail into files that it names.`,
    );
  }
  return { ...spec, objective, acceptance: acceptanceLines(objective) };
}

/** The spec with what the settings say laid over it. Agents, the reviewer and tasks are chosen apart. */
export function withSettings(spec: GoalSpec, settings: Settings, folder: string, env: Env): GoalSpec {
  const { checks, yardstick, allowTestChanges, pauseOn, context, completionPromise, commit, setup } = settings;
  const { turnTimeoutMs, idleTimeoutMs, everyMs, step, parallel, waitForQuota, sandbox } = settings;
  const given: Partial<GoalSpec> = {
    checks,
    yardstick,
    allowTestChanges,
    pauseOn,
    context,
    completionPromise,
    commit,
    setup,
    turnTimeoutMs,
    idleTimeoutMs,
    everyMs,
    step,
    parallel,
    waitForQuota,
    protect: settings.protect?.map((glob) => inWorkspace(glob, folder)),
    budget: { ...spec.budget, ...settings.budget },
    prices: { ...spec.prices, ...settings.prices },
    sandbox: sandbox === undefined ? undefined : sandbox ? "all" : "none",
    writable: settings.writable?.map((path) => resolve(folder, withHome(path, env))),
  };
  return { ...spec, ...present(given) };
}

function inWorkspace(glob: string, folder: string): string {
  const relative = glob.startsWith(`${folder}/`) ? glob.slice(folder.length + 1) : glob;
  if (!/^(\.\.\/|\/|~\/)/.test(relative)) return relative;
  throw new InputError(`Cannot protect ${glob}: write a path inside ${folder}, relative to it.`);
}

export function requireProvable({ checks, reviewer, planning }: GoalSpec, tasks: Task[] | null): void {
  const tasksJudge =
    tasks?.some((task) => task.checks.length > 0) && tasks.every((task) => task.done || task.checks.length > 0);
  if (checks.length > 0 || reviewer || planning || tasksJudge) return;
  throw new InputError(
    'This goal has neither a check nor a reviewer, so it could never be proven. Add --check "COMMAND", --reviewer AGENT or --reviewer-cmd.',
  );
}
