import { createHash } from "node:crypto";
import type { NewEvent } from "../goal/events.ts";
import type { OpenTurn } from "../goal/lane.ts";
import { nextStep } from "../goal/next-step.ts";
import type { Change, Tree } from "../goal/records.ts";
import { isPlanning } from "../goal/state.ts";
import { listed } from "../goal/text.ts";
import { metConditions } from "../verify/pause-conditions.ts";
import { edited, overwritten, takenFrom } from "./files.ts";
import { artifactMatcher, isBookkeeping, plannerMayWrite, protectedMatcher } from "./paths.ts";
import { readPlanChanges } from "./plan-changes.ts";
import type { Site } from "./site.ts";

/** Ends a turn's hold on the files: snapshots them, puts back what it may not change, and holds what needs approval. */
export async function settle(site: Site, sparesJobs = wakesToWork(site)): Promise<void> {
  const { workspace, lane, state } = site;
  const { turn } = lane;
  if (!turn) return;
  if (!sparesJobs) await site.crew.sweep();
  const planning = isPlanning(state);
  // A turn that is still open here was cut off by a crash.
  const events: NewEvent[] =
    turn.phase === "working" ? [{ type: "turn_ended", ending: turn.ending, toolCalls: null, jobsRunning: false }] : [];
  if (planning) events.push(...(await takeBackCommits(site, turn)));

  const seen = await workspace.snapshot();
  const isArtifact = artifactMatcher(lane);
  const touched = (await workspace.changes(turn.before, seen)).map(({ path }) => path);
  const isProtected = protectedMatcher(state);
  const forbidden = (path: string) => (planning ? !plannerMayWrite(state, path) : isProtected(path));
  const trespass = touched.filter((path) => !isArtifact(path) && forbidden(path));
  const plan = await readPlanChanges(site, turn, seen, planning ? [] : touched, trespass);
  // Marked to commit, in case the agent has committed its version.
  const written = await edited(site, seen, new Map([...takenFrom(turn.before, trespass), ...plan.edits]), !planning);
  const { tree } = written;

  const changes = (await workspace.changes(turn.before, tree)).filter(({ path }) => !isArtifact(path));
  const work = changes.filter(({ path }) => planning || !isBookkeeping(state, path));
  const paths = changes.map(({ path }) => path);
  const settled = { tree, paths, fingerprint: fingerprint(lane.fingerprint, work), marked: plan.marked };
  const putBack = trespass.filter((path) => path !== state.spec.tasksFile || plan.marked.length === 0);
  if (putBack.length > 0) events.push(trespassNote(planning, seen, putBack));
  events.push(...plan.events, { type: "turn_settled", ...settled }, ...written.events);
  const held = planning ? [] : await holds(site, turn.before, tree, changes);
  // The user or the checks come next after all, and need files that keep still.
  if (sparesJobs && (held.length > 0 || plan.marked.length > 0 || !wakesToWork(site))) return settle(site, false);
  site.record(...events, ...held);
}

/** Jobs that outlast a wait live on if the next turn follows at once, since what they write is then that turn's work. */
function wakesToWork({ run, lane }: Site): boolean {
  if (!lane.turn?.jobsRunning) return false;
  const moment = run.moment();
  return nextStep(run.state, { ...lane, turn: null }, moment).do === "work";
}

function trespassNote(planning: boolean, seen: Tree, paths: string[]): NewEvent {
  const rule = planning ? "Planning may change only specs/ and the plan" : "Protected files may not change";
  return {
    type: "note",
    text: overwritten(`${rule}, so these were put back`, seen, paths),
    tell: `${rule}. Goalpost put these back as they were: ${listed(paths)}.`,
  };
}

async function takeBackCommits({ repository, lane }: Site, { head }: OpenTurn): Promise<NewEvent[]> {
  const now = await repository?.head();
  if (!repository || now === head || (await repository.branch()) !== lane.branch) return [];
  await repository.rewind(head);
  const text = `Planning makes no commits, so the branch was moved back. It had come to ${now}.`;
  return [{ type: "note", text, tell: "Planning makes no commits. Yours were taken back." }];
}

async function holds({ workspace, spec }: Site, from: Tree, to: Tree, changes: Change[]): Promise<NewEvent[]> {
  const met = await metConditions({ conditions: spec.pauseOn, workspace, from, to, changes });
  if (met.length === 0) return [];
  const [why, paths] = [met.map(({ why }) => why).join(" "), [...new Set(met.flatMap(({ paths }) => paths))]];
  return [{ type: "held", hold: { kind: "pause_condition", why, from, to, paths } }];
}

/** Each version of a file flips its own bits, so going back to earlier files gives the earlier fingerprint. */
function fingerprint(previous: string, changes: Change[]): string {
  const bits = (path: string, version: string | null) =>
    createHash("sha1").update(`${path}\0${version}`).digest().readBigUInt64BE();
  const flipped = changes.reduce((sum, { path, before, after }) => sum ^ bits(path, before) ^ bits(path, after), 0n);
  return (BigInt(`0x${previous}`) ^ flipped).toString(16);
}
