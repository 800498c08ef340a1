import { InputError } from "../goal/errors.ts";
import { hasUnsettledTurn } from "../goal/lane.ts";
import { isFinished } from "../goal/status.ts";
import { atSite } from "../loop/drive.ts";
import { write } from "../loop/files.ts";
import type { Effects } from "../loop/run.ts";
import { settle } from "../loop/settle.ts";
import type { Site } from "../loop/site.ts";
import { reapAbandoned } from "../process/registry.ts";
import { hold } from "../store/holder.ts";
import type { Context } from "./context.ts";
import { untilStopped } from "./controls.ts";
import { takeFunctions } from "./functions.ts";
import type { Custom } from "./options.ts";
import { requireFreeFolder } from "./placement.ts";
import type { RunOptions } from "./running.ts";

/** The steps that need a worker, or wait for one. */
export const WORKER_STEPS: Effects["handsBack"] = ["work", "fan_out", "sleep"];

export type HoldOptions = RunOptions & Custom & Partial<Pick<Effects, "handsBack">>;

export function effectsOf({ store, env, clock, functions }: Context, options: HoldOptions): Effects {
  const { signal = new AbortController().signal, bell = () => {}, handsBack = [] } = options;
  return { env, home: store.home, clock, ...functions, signal, bell, handsBack };
}

/** Does `work` as the goal's one holder. */
export async function holding<Result>(context: Context, options: HoldOptions, work: () => Promise<Result>) {
  const { ledger } = context;
  await untilStopped(context);
  const lock = hold(ledger.paths.lock);
  if (!lock)
    throw new InputError(
      `Goal ${ledger.state.id} is running. \`goal log -f\` follows it, and \`goal pause\` stops it.`,
    );
  ledger.sync();
  const stopListening = options.onEvent && ledger.listen(options.onEvent);
  try {
    // While this goal was stopped, another may have started in a folder above or below its own.
    const { id, main, standing } = ledger.state;
    if (!isFinished(standing.status)) requireFreeFolder(context.store, main.dir, false, id);
    // The last holder may have been killed a moment ago.
    await reapAbandoned(ledger.paths.processes);
    return await work();
  } finally {
    stopListening?.();
    lock.release();
  }
}

/** Does `work` as the goal's one holder, in its workspace. */
export function holdingSite<Result>(context: Context, options: HoldOptions, work: (site: Site) => Promise<Result>) {
  takeFunctions(context, options);
  return holding(context, options, () => atSite(context.ledger, effectsOf(context, options), work));
}

/** Finishes what a stopped or killed holder left open, so that the files are as the record says. */
export async function tidyUp(site: Site): Promise<void> {
  if (hasUnsettledTurn(site.lane)) await settle(site);
  await write(site);
}
