import type { NewEvent, Proof } from "../goal/events.ts";
import type { CheckResult, Task } from "../goal/records.ts";
import { type Check, hostOf } from "../goal/spec.ts";
import { openTasks } from "../goal/state.ts";
import { listed } from "../goal/text.ts";
import { RESTORE_OR_JUSTIFY } from "../prompts/notices.ts";
import { describeFailures } from "../prompts/results.ts";
import { allPass, checkOnce, checkWorkspace, failingNames } from "./checks.ts";
import { edited, takenFrom } from "./files.ts";
import { artifactMatcher, protectedMatcher } from "./paths.ts";
import { retractStatus } from "./plan-changes.ts";
import type { Site } from "./site.ts";
import { marking } from "./task-list.ts";
import { testYardstick } from "./test-yardstick.ts";

/** The part of a claim's proof that needs no model: the checks, the tasks and the yardstick. */
export async function prove(site: Site): Promise<void> {
  const { checkedTree, tree, stale } = site.lane;
  const outdated = checkedTree !== tree || stale;
  if (outdated && !(await checkWorkspace(site))) return;
  const regular = site.lane.results;
  if (!allPass(regular)) return refuse(site, [`These checks fail: ${listed(failingNames(regular))}.`], regular);

  const closing = openTasks(site.state).length > 0 ? [] : closingChecks(site);
  const closingResults = await checkOnce(site, closing);
  if (!closingResults) return;
  // Asked again, as a task may have been added while those ran.
  const open = openTasks(site.state).map(({ id }) => id);
  if (open.length > 0) return refuse(site, [`These tasks are open: ${listed(open)}.`], regular);
  const results = [...regular, ...closingResults];
  if (!allPass(results)) {
    const failing = new Set(closing.filter((_, index) => !closingResults[index]?.passed).map(({ run }) => run));
    const undone = site.state.tasks?.filter(({ checks }) => checks.some(({ run }) => failing.has(run)));
    return refuse(site, [describeFailures(results)], results, undone);
  }

  const tested = await testYardstick(site, [...site.spec.checks.filter(({ final }) => !final), ...closing], results);
  if (!tested) return;
  const proof = hostOf(site.spec) ? await withProtected(site, tested) : tested;
  if (proof.doubts.length === 0 || site.lane.warnedOfYardstick) return site.record({ type: "claim_checked", proof });
  const why = [...proof.doubts, describeFailures(proof.onOriginal ?? []), RESTORE_OR_JUSTIFY].filter(Boolean);
  site.record(...(await refusal(site, why, results, [], true)), ...honestResults(site, proof));
}

/** The final checks, and each task's own: later work may have undone a task. */
function closingChecks({ spec, state }: Site): Check[] {
  const commands = new Set(spec.checks.map(({ run }) => run));
  const own = state.tasks?.flatMap(({ checks }) => checks).filter(({ run }) => !commands.has(run) && commands.add(run));
  return [...spec.checks.filter(({ final }) => final), ...(own ?? [])];
}

/** A host agent can change protected files between turns, where they are not put back since the user might have. */
async function withProtected({ workspace, lane, state }: Site, proof: Proof): Promise<Proof> {
  const [isProtected, isArtifact] = [protectedMatcher(state), artifactMatcher(lane)];
  const changed = (await workspace.changes(lane.reference, lane.tree))
    .map(({ path }) => path)
    .filter((path) => isProtected(path) && !isArtifact(path) && !lane.volatile.includes(path));
  if (changed.length === 0) return proof;
  return {
    ...proof,
    original: await workspace.compose(proof.original, takenFrom(lane.reference, changed)),
    yardstickChanges: [...new Set([...proof.yardstickChanges, ...changed])],
    doubts: [...proof.doubts, `Protected files changed between turns: ${listed(changed)}.`],
  };
}

/** Green results on a doubtful yardstick must not make the honest ones that follow look like a step back. */
export function honestResults({ lane }: Site, { onOriginal }: Proof): NewEvent[] {
  const accepted = lane.floor.map((start) => onOriginal?.find(({ name }) => name === start.name) ?? start);
  return [{ type: "floor_moved", floor: lane.floor, accepted }];
}

export async function refuse(site: Site, why: string[], results: CheckResult[], reopen: Task[] = []): Promise<void> {
  site.record(...(await refusal(site, why, results, reopen, false)));
}

async function refusal(site: Site, why: string[], results: CheckResult[], reopen: Task[], overYardstick: boolean) {
  const { edits, events } = await marking(site, reopen, false);
  const written = await edited(site, site.lane.tree, await retractStatus(site, edits), true);
  return [{ type: "claim_refused", why, overYardstick, results } as const, ...events, ...written.events];
}
