import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { costOf, priceOf } from "../agents/prices.ts";
import { InputError, messageOf } from "../goal/errors.ts";
import type { GoalEvent, NewEvent, Spender } from "../goal/events.ts";
import { readConfig } from "../goal/input/config.ts";
import { parseSettings, type SettingsInput } from "../goal/input/schema.ts";
import type { GoalSpec } from "../goal/spec.ts";
import { isPlanning } from "../goal/state.ts";
import { isFinished, isLive } from "../goal/status.ts";
import { GOAL_COMMAND } from "../launcher.ts";
import { atSite, drive } from "../loop/drive.ts";
import type { Context } from "./context.ts";
import { requireFunctions, takeFunctions } from "./functions.ts";
import { control, requireUser } from "./guards.ts";
import { effectsOf, holding } from "./holding.ts";
import { type Custom, placeOf, requireRunOptions, type Wording } from "./options.ts";
import { preflight } from "./preflight.ts";
import { type GoalStatus, statusOf } from "./status.ts";

const POLL_MS = 20;

export interface RunOptions {
  /** Aborting it pauses the goal. */
  signal?: AbortSignal;
  /** Run in a process of its own, and return once that has started. */
  detach?: boolean;
  /** Called with each event as it is stored. */
  onEvent?(event: GoalEvent): void;
  /** Rings the terminal's bell. */
  bell?(): void;
}

/** `budget` sets new totals. A goal that was given functions needs them again in a new process. */
export type ResumeOptions = RunOptions & Pick<SettingsInput, "budget" | "step" | "wait"> & Custom & Wording;

export async function run(context: Context, options: RunOptions & Custom): Promise<GoalStatus> {
  requireUser(context, "run a goal");
  requireRunOptions(options);
  takeFunctions(context, options);
  requireFunctions(context, options.detach);
  if (options.detach) await detach(context);
  else await holding(context, options, () => driveHere(context, options));
  return statusOf(context.ledger);
}

export async function resume(context: Context, options: ResumeOptions): Promise<GoalStatus> {
  const { ledger, env } = context;
  requireUser(context, "resume the goal");
  requireRunOptions(options, ["budget", "step", "wait"]);
  const { budget, step, wait } = options;
  const asked = parseSettings({ budget, step, wait }, placeOf(options));
  if (isFinished(ledger.sync().standing.status)) return statusOf(ledger);
  takeFunctions(context, options);
  requireFunctions(context, options.detach);

  const { hosted } = statusOf(ledger);
  await holding(context, options, async () => {
    const config = await readConfig(env);
    const { spec } = ledger.state;
    const changes = {
      budget: { ...spec.budget, ...asked.budget },
      step: asked.step ?? spec.step,
      waitForQuota: asked.waitForQuota ?? config.waitForQuota ?? true,
      prices: { ...spec.prices, ...config.prices },
    };
    await preflight({ ...spec, ...changes }, env, context.functions);
    const repriced = lateCosts(context, changes.prices);
    control(context, "resume the goal", (state) => {
      // A limit that is set during planning also holds for the work that follows.
      const turnsAfter = isPlanning(state) && spec.planning?.confirmed && asked.budget?.turns;
      const planning = turnsAfter ? { confirmed: true, turnsAfter } : spec.planning;
      return [{ type: "resumed", changes: { ...changes, planning } }, ...repriced];
    });
    if (!options.detach && !hosted) await driveHere(context, options);
  });
  if (options.detach && !hosted) await detach(context);
  return statusOf(ledger);
}

async function driveHere(context: Context, options: RunOptions): Promise<void> {
  const { ledger } = context;
  try {
    await atSite(ledger, effectsOf(context, options), drive);
  } catch (error) {
    // A goal that could not start must not stand in the way of the next try.
    const neverStarted = error instanceof InputError && ledger.state.main.stage === "new";
    const detail = `${neverStarted ? "It could not start" : "Goalpost stopped on an error"}: ${messageOf(error)}`;
    const stopped: NewEvent = { type: "status", status: neverStarted ? "unmet" : "paused", reason: null, detail };
    try {
      ledger.update(({ standing }) => (isLive(standing.status) ? [stopped] : []));
    } catch {
      // The store is what failed, and the first error says so.
    }
    throw error;
  }
}

/** Prices the requests that had no price when they were made. */
function lateCosts({ ledger }: Context, prices: GoalSpec["prices"]): NewEvent[] {
  return Object.entries(ledger.state.spend).flatMap(([spender, { unpriced }]) => {
    if (unpriced === 0) return [];
    const requests = ledger
      .events({ types: ["usage"] })
      .filter((usage) => usage.spender === spender && usage.cost === null);
    const costs = requests.slice(-unpriced).flatMap(({ model, tokens }) => {
      const price = model && priceOf(model, prices);
      return price ? costOf(tokens, price) : [];
    });
    const by = costs.reduce((sum, cost) => sum + cost, 0);
    return costs.length < unpriced
      ? []
      : { type: "cost_corrected", spender: spender as Spender, by, nowPriced: unpriced };
  });
}

async function detach({ ledger, env, store }: Context): Promise<void> {
  const [node, launcher] = GOAL_COMMAND;
  const { id, folder } = ledger.state;
  const options = { cwd: folder, env: { ...env, GOAL_HOME: store.home }, detached: true, stdio: "ignore" } as const;
  const child = spawn(node, [launcher, "drive", "--id", id], options);
  let failure: string | null = null;
  child.on("error", (error) => (failure = error.message)).unref();
  while (!failure && child.exitCode === null && child.signalCode === null && !ledger.held) await delay(POLL_MS);
  if (!ledger.held && ledger.sync().standing.status === "active") {
    throw new Error(`The background process did not start (${failure ?? child.exitCode}). \`goal resume\` shows why.`);
  }
}
