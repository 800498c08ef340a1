import { existsSync } from "node:fs";
import { InputError, messageOf } from "../goal/errors.ts";
import type { Step } from "../goal/next-step.ts";
import { keepAwake } from "../process/awake.ts";
import type { Ledger } from "../store/ledger.ts";
import { announcer } from "./announcer.ts";
import { loop } from "./loop.ts";
import { excludeOwnOutput } from "./own-output.ts";
import { type Effects, Run } from "./run.ts";
import { Site } from "./site.ts";
import { noticeUserEdits } from "./user-edits.ts";

/** Opens the goal's workspace for `work`, and leaves no process behind. The caller holds the goal. */
export async function atSite<Result>(ledger: Ledger, effects: Effects, work: (site: Site) => Promise<Result>) {
  const { dir } = ledger.state.main;
  if (!existsSync(dir)) throw new InputError(`The goal's folder ${dir} is gone. \`goal clear\` ends the goal.`);
  const run = new Run(ledger, effects);
  try {
    const site = await Site.open(run, ledger.state.main);
    try {
      await excludeOwnOutput(site);
      await noticeUserEdits(site);
      return await work(site);
    } finally {
      await site.close();
    }
  } finally {
    run.close();
  }
}

/** Runs the loop until the goal stops or a step is handed back, and calls the user if they are needed. */
export async function drive(site: Site): Promise<Step> {
  const { run } = site;
  const letSleep = keepAwake(run.effects.env);
  const news = announcer(run);
  try {
    const step = await loop(site);
    if (step.do !== "stop" || !step.standing) return step;
    run.setStanding(step.standing);
    if (step.standing.status === "usage_limited") news.send("usage_limited", step.standing.detail);
    return step;
  } catch (error) {
    news.send("fault", messageOf(error));
    throw error;
  } finally {
    await site.crew.close();
    letSleep();
    await news.close();
  }
}
