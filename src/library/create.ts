import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { DEFAULT_PLANNING_TURNS } from "../goal/budget.ts";
import { InputError } from "../goal/errors.ts";
import type { NewEvent } from "../goal/events.ts";
import { commandCheck } from "../goal/input/checks.ts";
import { readConfig } from "../goal/input/config.ts";
import { readGoalFile } from "../goal/input/goal-file.ts";
import { readInputBytes } from "../goal/input/text.ts";
import { mergeSettings, type Settings } from "../goal/settings.ts";
import type { GoalSpec, HostAgentSpec, NotifyTarget } from "../goal/spec.ts";
import { goalPaths } from "../store/home.ts";
import { storeTargets } from "../store/notify-targets.ts";
import { Store } from "../store/store.ts";
import { detectChecks } from "../verify/detect.ts";
import { chooseAgents, chooseReviewer } from "./choose-agents.ts";
import { type Place, settled } from "./context.ts";
import { Goal } from "./goal.ts";
import { requireUser } from "./guards.ts";
import { hostedSettings } from "./hosted-settings.ts";
import { type GoalSettings, readSettings, type Wording } from "./options.ts";
import { placeGoal, requireFreeFolder } from "./placement.ts";
import { preflight, requireOwnFolder } from "./preflight.ts";
import type { RunOptions } from "./running.ts";
import { defaultSpec, requireProvable, withObjective, withSettings } from "./spec.ts";
import type { GoalStatus } from "./status.ts";

const DEFAULT_PLAN = "IMPLEMENTATION_PLAN.md";
const DEFAULT_NOTIFY: NotifyTarget[] = [{ kind: "bell" }, { kind: "desktop" }];

export interface GoalOptions extends Place, GoalSettings, Wording {
  objective?: string;
  /** A goal file. Options given here beat it. */
  file?: string;
  /** Plan first. With `only`, `budget.turns` is the planning's own limit; with `yes`, work follows unconfirmed. */
  plan?: "only" | "confirm" | "yes";
  /** @internal The agent that the user sits in does the work. */
  host?: HostAgentSpec;
}

/** Checks and stores a goal. Nothing runs until `run` is called. */
export async function createGoal(options: GoalOptions): Promise<Goal> {
  const { dir: _, env: __, clock: ___, objective, file, plan, host, where, ...given } = requireOptions(options);
  const { dir: folder, env, clock } = settled(options);
  const { settings: asked, functions } = readSettings(given, options);
  const config = await readConfig(env);
  const path = goalFileOf(options, folder, asked.tasks ?? config.tasks);
  const written = path === null ? null : await readGoalFile(path);
  const wanted = [written?.settings ?? {}, asked];
  const settings = host
    ? await hostedSettings(host, config, mergeSettings(...wanted), env)
    : mergeSettings(config, ...wanted);

  const tasksFile = tasksFileOf(settings.tasks ?? (plan && DEFAULT_PLAN), folder);
  const list = tasksFile !== null && !plan ? await readList(folder, tasksFile) : null;
  const tasks = list?.tasks ?? null;
  const text = objective ?? written?.objective ?? (tasks ? `Finish every task in ${tasksFile}.` : "");
  const agents: GoalSpec["agents"] = host ? [host] : await chooseAgents(settings, env, functions);
  const detected = settings.checks ? null : detectChecks(folder);
  const spec: GoalSpec = {
    ...withObjective(
      withSettings(defaultSpec(agents, tasks?.filter(({ done }) => !done).length ?? 0), settings, folder, env),
      text,
    ),
    ...(detected && { checks: detected.commands.map(commandCheck) }),
    file: path && realpathSync(path),
    tasksFile,
    reviewer: chooseReviewer(settings, agents, functions),
  };
  if (plan) Object.assign(spec, planningOf(spec, plan, asked, mergeSettings(config, written?.settings ?? {})));
  requireProvable(spec, tasks);
  if (spec.parallel > 1 && tasksFile === null)
    throw new InputError("--parallel shares out tasks, so it needs --tasks FILE or --plan.");
  requireOwnFolder(spec, folder);
  const notes = await preflight(spec, env, functions);
  if (detected) notes.unshift(`No check was given, so the project's own is used, from ${detected.source}.`);

  const store = new Store(env, clock.now);
  const id = randomBytes(4).toString("hex");
  const paths = goalPaths(store.home, id);
  try {
    requireUser({ store, env }, "start a goal");
    if (!settings.worktree) requireFreeFolder(store, folder, false);
    const { dir, branch } = await placeGoal({
      id,
      spec,
      folder,
      paths,
      env,
      worktree: settings.worktree,
      branchName: list?.branchName,
    });
    mkdirSync(paths.root, { recursive: true, mode: 0o700 });
    storeTargets(paths, settings.notify ?? DEFAULT_NOTIFY);
    const opening: NewEvent[] = notes.map((note) => ({ type: "note", text: note }));
    const ledger = store.db.transaction(() => {
      requireFreeFolder(store, dir, true);
      const created = store.create({
        type: "created",
        id,
        spec: { ...spec, commit: spec.commit && branch !== undefined },
        folder,
        dir,
        branch: branch ?? null,
      });
      created.append(...opening, ...(tasks ? [{ type: "tasks_read", tasks } as const] : []));
      return created;
    });
    return new Goal({ store, ledger, env, clock, functions });
  } catch (error) {
    rmSync(paths.root, { recursive: true, force: true });
    store.close();
    throw error;
  }
}

/** Creates a goal, runs it until it stops, and gives its status. */
export async function runGoal(given: GoalOptions & RunOptions): Promise<GoalStatus> {
  const { signal, detach, onEvent, bell, ...options } = requireOptions(given);
  const goal = await createGoal(options);
  try {
    return await goal.run({ signal, detach, onEvent, bell });
  } catch (error) {
    // The run was refused, and the goal must not stand in the way of the next try.
    const { status, running } = error instanceof InputError ? goal.status() : {};
    if (status === "active" && !running) await goal.clear();
    throw error;
  } finally {
    goal.close();
  }
}

function requireOptions<Options>(given: Options): Options {
  if (typeof given === "object" && given !== null) return given;
  throw new InputError('A goal is given as options, such as { objective: "Fix the failing tests" }.');
}

/** With no objective and no file, a folder's GOAL.md is the goal, and PROMPT.md is a task list's standing prompt. */
function goalFileOf({ objective, file, plan }: GoalOptions, folder: string, tasks: string | undefined): string | null {
  if (file !== undefined && objective !== undefined)
    throw new InputError("Both an objective and a goal file are given. Keep one.");
  if (file !== undefined) return resolve(folder, file);
  const usual = objective !== undefined ? [] : tasks || plan ? ["GOAL.md", "PROMPT.md"] : ["GOAL.md"];
  return usual.map((name) => join(folder, name)).find(existsSync) ?? null;
}

function tasksFileOf(given: string | undefined, folder: string): string | null {
  if (given === undefined) return null;
  const absolute = resolve(folder, given);
  const path = relative(folder, existsSync(absolute) ? realpathSync(absolute) : absolute);
  if (path.startsWith("../"))
    throw new InputError(`The task list ${given} must be inside ${folder}, where its marks are committed.`);
  return path;
}

async function readList(folder: string, file: string) {
  return (await import("../tasks/list.ts")).readTaskList(readInputBytes(join(folder, file)), file);
}

function planningOf(spec: GoalSpec, plan: GoalOptions["plan"], asked: Settings, standing: Settings): Partial<GoalSpec> {
  const flagged = asked.budget?.turns;
  const turnsAfter = (plan === "only" ? standing.budget?.turns : (flagged ?? standing.budget?.turns)) ?? null;
  const turns =
    plan === "only" && flagged ? flagged : Math.min(DEFAULT_PLANNING_TURNS, turnsAfter ?? DEFAULT_PLANNING_TURNS);
  return { budget: { ...spec.budget, turns }, planning: { confirmed: plan === "yes", turnsAfter } };
}
