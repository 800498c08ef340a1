import { nextStep, type Step } from "../goal/next-step.ts";
import type { Site } from "./site.ts";
import { noticeUserEdits } from "./user-edits.ts";

/** Short naps against the wall clock notice a pause, a message, and the end of a suspension. */
const NAP_MS = 250;

/** Sleeps, with no model call, for as long as sleeping for this reason is the next step. */
export async function sleep(site: Site, { until, why }: Extract<Step, { do: "sleep" }>): Promise<void> {
  const { run } = site;
  const detail = Object.values(site.state.rests).find((rest) => rest?.until === until)?.message ?? null;
  if (why === "usage_limit") run.setStanding({ status: "usage_limited", reason: null, detail });
  site.record({ type: "sleeping", until, why });

  for (;;) {
    const moment = run.moment();
    const step = nextStep(site.state, site.lane, moment);
    if (step.do !== "sleep" || step.why !== why) break;
    await run.effects.clock.sleep(Math.min(NAP_MS, step.until - moment.now));
  }

  site.record({ type: "woke" });
  if (why === "usage_limit") run.setStanding({ status: "active", reason: null, detail: null });
  await noticeUserEdits(site);
}
