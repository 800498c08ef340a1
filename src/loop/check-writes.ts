import type { CheckWrites } from "../goal/events.ts";
import type { Change, CheckResult } from "../goal/records.ts";
import { isPlanning } from "../goal/state.ts";
import { edited, overwritten, takenFrom, write } from "./files.ts";
import { artifactMatcher, folderPrefixes, protectedMatcher } from "./paths.ts";
import { readListChanges } from "./plan-changes.ts";
import type { Site } from "./site.ts";

/** Closes a run of checks. What they wrote is nobody's work, and may not touch a protected file. */
export async function recordCheckWrites(site: Site, results: CheckResult[] | null, flipped: boolean, ran: boolean) {
  const { lane, workspace } = site;
  const seen = ran ? await workspace.snapshot() : lane.tree;
  const changes = await workspace.changes(lane.tree, seen);
  const isProtected = protectedMatcher(site.state);
  const isList = ({ path }: Change) => path === site.spec.tasksFile && !isPlanning(site.state) && !isProtected(path);
  const { list: [list] = [], others = [] } = Object.groupBy(changes, (change) => (isList(change) ? "list" : "others"));
  const wrote = await sortWrites(site, others);
  const trespass = lane.stage === "snapshotted" ? [] : wrote.changed.filter(isProtected);
  // The user may add a task while the checks run. So may the agent's code, which gets no more say than the agent.
  const tasks = list && (await readListChanges(site, lane.tree, seen, list.path, false));
  const edits = new Map([...takenFrom(lane.tree, trespass), ...(tasks?.edits ?? [])]);
  const { tree, events } = await edited(site, seen, edits, false);
  if (trespass.length > 0) {
    const text = overwritten("Protected files changed while the checks ran, and were put back", seen, trespass);
    events.push({ type: "note", text });
  }
  site.record({ type: "checked", tree, results, flipped, wrote }, ...events, ...(tasks?.events ?? []));
  await write(site);
}

async function sortWrites({ lane, workspace }: Site, changes: Change[]): Promise<CheckWrites> {
  const isArtifact = artifactMatcher(lane);
  const fresh = changes.filter(({ path }) => !isArtifact(path));
  const created = fresh.filter(({ before }) => before === null).map(({ path }) => path);
  const existing = fresh.filter(({ before }) => before !== null).map(({ path }) => path);

  // A file that the checks rewrote at the start, and again with no edit by the agent, is their output.
  const [volatile, pending] = [new Set(lane.volatile), new Set(lane.pending)];
  const isOutput = (path: string) => volatile.has(path) && !pending.has(path);
  // A folder that the checks made is theirs, whatever they name its files next time.
  const known = new Set(created.length > 0 ? (await workspace.list(lane.tree)).flatMap(folderPrefixes) : []);
  const outermost = (path: string) => folderPrefixes(path).find((folder) => !known.has(folder)) ?? path;
  return {
    artifacts: [...new Set(created.map(outermost)), ...existing.filter(isOutput)],
    changed: existing.filter((path) => !isOutput(path)),
  };
}
