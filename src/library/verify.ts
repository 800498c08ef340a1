import { ACTIVE } from "../goal/events.ts";
import type { CheckResult } from "../goal/records.ts";
import { heldLane, isPlanning, openTasks } from "../goal/state.ts";
import { isFinished } from "../goal/status.ts";
import { allPass, checkOnce, checkWorkspace } from "../loop/checks.ts";
import { greenMeansDone } from "../loop/judge.ts";
import { prepare } from "../loop/prepare.ts";
import type { Site } from "../loop/site.ts";
import { verifyOnly } from "./approval.ts";
import type { Context } from "./context.ts";
import { requireUser } from "./guards.ts";
import { holdingSite, tidyUp, WORKER_STEPS } from "./holding.ts";
import type { RunOptions } from "./running.ts";
import { type GoalStatus, statusOf } from "./status.ts";

export interface CheckOutcome {
  /** Every check passed, and nothing else that was looked at speaks against the goal. */
  passed: boolean;
  results: CheckResult[];
  status: GoalStatus;
}

/** Green checks count as a claim by the same rule as for an agent that finishes and never says so. */
export async function check(context: Context, options: RunOptions): Promise<CheckOutcome> {
  requireUser(context, "run the checks");
  const outcome = await holdingSite(context, { ...options, handsBack: WORKER_STEPS }, async (site) => {
    const results = await runEveryCheck(site);
    if (!results) return { passed: false, results: [] };
    const { state } = site;
    const mayBeDone =
      !isFinished(state.standing.status) && !heldLane(state) && !isPlanning(state) && openTasks(state).length === 0;
    if (!allPass(results) || !mayBeDone || !(greenMeansDone(site) || site.lane.claimed))
      return { passed: allPass(results), results };

    site.record(ACTIVE, { type: "claimed" });
    await verifyOnly(site, state.standing);
    return { passed: site.state.standing.status === "complete", results };
  });
  return { ...outcome, status: statusOf(context.ledger) };
}

async function runEveryCheck(site: Site): Promise<CheckResult[] | null> {
  await tidyUp(site);
  const wasReady = site.lane.stage === "working";
  while (site.lane.stage !== "working" && !site.run.signal.aborted) await prepare(site);
  const regular = wasReady ? await checkWorkspace(site) : site.lane.results;
  const final =
    regular &&
    (await checkOnce(
      site,
      site.spec.checks.filter((check) => check.final),
    ));
  return regular && final && !site.run.signal.aborted ? [...regular, ...final] : null;
}
