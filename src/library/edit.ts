import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../goal/errors.ts";
import { readConfig } from "../goal/input/config.ts";
import { parseGoalText, readGoalFile } from "../goal/input/goal-file.ts";
import { mergeSettings } from "../goal/settings.ts";
import type { GoalSpec } from "../goal/spec.ts";
import { storeTargets } from "../store/notify-targets.ts";
import { chooseAgents, chooseReviewer, tuned } from "./choose-agents.ts";
import type { Context } from "./context.ts";
import { keepFunctions } from "./functions.ts";
import { control, requireUnfinished, requireUser } from "./guards.ts";
import { type GoalSettings, readSettings, type Wording } from "./options.ts";
import { preflight } from "./preflight.ts";
import { requireProvable, withObjective, withSettings } from "./spec.ts";

/** What is left out stays as it is. */
export interface GoalEdit extends Omit<GoalSettings, "tasks" | "worktree" | "parallel">, Wording {
  objective?: string;
  /** A goal file to read the objective and settings from, or the text of one. */
  file?: string;
  text?: string;
}

export async function edit(context: Context, { objective, file, text, where, ...given }: GoalEdit): Promise<void> {
  const { ledger, env } = context;
  requireUser(context, "edit the goal");
  const { spec: old, folder, tasks } = ledger.sync();
  requireUnfinished(ledger.state);
  const { settings: asked, functions } = readSettings(given, { where });
  if (asked.tasks ?? asked.worktree ?? asked.parallel) {
    throw new InputError("A goal keeps its task list, worktree and parallelism. `goal clear` it, and start another.");
  }
  keepFunctions(context, functions);

  const path = file === undefined ? null : resolve(folder, file);
  const written = path ? await readGoalFile(path) : text === undefined ? null : await parseGoalText(text, "The goal");
  const config = await readConfig(env);
  // The config may have gained the agent, or the price, that this edit needs.
  const known = { agents: config.agents, prices: { ...config.prices, ...old.prices } };
  const settings = mergeSettings(known, written?.settings ?? {}, asked);
  const [first, ...others] = old.agents;
  const agents: GoalSpec["agents"] = settings.agent
    ? await chooseAgents(settings, env, context.functions)
    : [tuned(first, settings), ...others];
  const keepsReviewer = settings.review === undefined && settings.reviewerModel === undefined;
  const spec: GoalSpec = {
    ...withObjective(withSettings(old, settings, folder, env), objective ?? written?.objective ?? old.objective),
    agents,
    file: path ? realpathSync(path) : old.file,
    parallel: old.parallel,
    reviewer: keepsReviewer ? old.reviewer : chooseReviewer(settings, agents, context.functions),
  };
  requireProvable(spec, tasks);
  // An agent that is a function lives in another process, which has been through this already.
  const isElsewhere = agents.some(({ kind }) => kind === "function") && context.functions.agents.length === 0;
  const notes = isElsewhere ? [] : await preflight(spec, env, context.functions);
  control(context, "edit the goal", () => [
    { type: "edited", spec },
    ...notes.map((note) => ({ type: "note" as const, text: note })),
  ]);
  if (settings.notify) storeTargets(ledger.paths, settings.notify);
}
