import type { NewEvent } from "../goal/events.ts";
import type { OpenTurn } from "../goal/lane.ts";
import type { Task } from "../goal/records.ts";
import { isRefunded } from "../goal/reduce-turn.ts";
import { isPlanning, openTasks } from "../goal/state.ts";
import { errorLogEntry } from "../prompts/results.ts";
import { logError } from "../tasks/memory.ts";
import { failureSignature, improved, lostTests, newlyFailing } from "../verify/compare.ts";
import { originalYardstick } from "../verify/yardstick/index.ts";
import { allPass, checkWorkspace, isAsChecked } from "./checks.ts";
import { commitDue } from "./commit.ts";
import { edited } from "./files.ts";
import { isBookkeeping } from "./paths.ts";
import { retractStatus } from "./plan-changes.ts";
import { judgePlanning } from "./planning.ts";
import type { Site } from "./site.ts";
import { judgeTaskClaims } from "./task-claims.ts";
import { marking } from "./task-list.ts";

/** Runs the checks on a turn's work, and records what it amounts to: progress, a commit, closed tasks, a claim. */
export async function judge(site: Site): Promise<void> {
  const { turn } = site.lane;
  if (!turn) return;
  const says = turn.signal?.kind === "claim" || turn.marked.length > 0;
  const nothingToCheck = turn.signal?.kind === "wait" || (isRefunded(turn.ending) && turn.paths.length === 0);
  if (nothingToCheck && !says) return site.record(judged(turn.newTree, false, null));
  if (isPlanning(site.state)) return judgePlanning(site, turn);

  const unchanged = await isAsChecked(site);
  const mustRun = !unchanged || site.lane.stale || says || hasFinishedSilently(site, turn);
  if (mustRun && !(await checkWorkspace(site))) return;
  const { results, accepted: lastAccepted } = site.lane;
  const broken = newlyFailing(lastAccepted, results);
  const accepted = broken.length === 0;
  const better = !unchanged && improved(lastAccepted, results);
  const claims = says || hasFinishedSilently(site, turn);

  const open = openTasks(site.state).length;
  const verdicts = claims && open > 0 ? await judgeTaskClaims(site, turn, broken) : { passed: [], refusals: [] };
  if (!verdicts) return;
  const { passed, refusals } = verdicts;
  const progress = turn.newTree || (better && accepted) || passed.length > 0;
  const events = [judged(progress, accepted, failureSignature(results) || null)];
  if (refusals.length > 0) events.push({ type: "claim_refused", why: refusals, overYardstick: false, results: [] });
  await logFailure(site, turn, refusals);

  if (site.lane.id !== undefined)
    return site.record(...events, ...(passed.length > 0 ? [{ type: "lane_finished" } as const] : []));
  events.push(...(await closing(site, passed, claims && passed.length < open)));
  const claimsGoal = claims && passed.length === open;
  const gained = accepted && (progress || claims) && (better || allPass(results));
  if (passed.length > 0 || (gained && !(await awaitsProof(site, claimsGoal)))) events.push(...commitDue(site, passed));
  if (claimsGoal && !site.lane.turn?.outdated) events.push({ type: "claimed" });
  site.record(...events);
}

function judged(progress: boolean, accepted: boolean, failure: string | null): NewEvent {
  return { type: "turn_judged", progress, accepted, failure };
}

/** An agent may finish and never say so. Green checks show that only if they were red once, or a reviewer looks. */
function hasFinishedSilently(site: Site, { ending, signal, paths }: OpenTurn): boolean {
  const quiet = ending.kind === "finished" && !signal && paths.every((path) => isBookkeeping(site.state, path));
  return quiet && greenMeansDone(site) && !site.lane.flipped;
}

export function greenMeansDone({ lane, spec }: Site): boolean {
  return allPass(lane.results) && (!allPass(lane.baseline) || spec.reviewer !== null);
}

/** Green checks that may come from weakened tests stay off the user's branch until the claim is settled. */
async function awaitsProof({ spec, lane, workspace }: Site, claimsGoal: boolean): Promise<boolean> {
  if (spec.allowTestChanges) return false;
  if (lostTests(lane.floor, lane.results).length > 0) return true;
  if (!claimsGoal) return false;
  const { reference, tree } = lane;
  const { changed } = await originalYardstick({
    workspace,
    reference,
    tree,
    checks: spec.checks,
    globs: spec.yardstick,
  });
  return changed.length > 0;
}

async function closing(site: Site, tasks: Task[], workRemains: boolean): Promise<NewEvent[]> {
  const { edits, events } = await marking(site, tasks, true);
  if (workRemains) await retractStatus(site, edits);
  return [...events, ...(await edited(site, site.lane.tree, edits, true)).events];
}

/** In a Ralph set-up, errors.log is how a fresh context learns what was tried. It is not committed. */
async function logFailure(site: Site, turn: OpenTurn, refusals: string[]): Promise<void> {
  const { lane, spec } = site;
  const failed = refusals.length > 0 || newlyFailing(lane.accepted, lane.results).length > 0;
  if (!failed || spec.tasksFile === null || lane.id !== undefined) return;
  logError(lane.dir, errorLogEntry(turn, lane, refusals));
  const wrote = { artifacts: ["errors.log"], changed: [] };
  site.record({ type: "checked", tree: await site.workspace.snapshot(), results: null, flipped: false, wrote });
}
