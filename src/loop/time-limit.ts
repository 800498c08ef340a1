import { nextStep } from "../goal/next-step.ts";
import type { Site } from "./site.ts";

/** Takes a step that runs checks, and stops the goal in the middle of it if the time limit would not let it begin. */
export async function withinTimeLimit(site: Site, step: (site: Site) => Promise<void>): Promise<void> {
  const { run } = site;
  const stopWatching = run.onTick(() => {
    if (run.elapsedMs < run.spec.budget.timeMs) return;
    const moment = run.moment();
    const next = nextStep(site.state, site.lane, moment);
    if (next.do === "stop" && next.standing?.reason === "time") run.setStanding(next.standing);
  });
  await step(site).finally(stopWatching);
}
