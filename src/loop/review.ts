import type { AgentKey, Ending, NewEvent } from "../goal/events.ts";
import { isRefunded } from "../goal/reduce-turn.ts";
import { clip } from "../goal/text.ts";
import { readReview, reviewPrompt } from "../prompts/review.ts";
import { callAgent } from "./call-agent.ts";
import { edited, overwritten, takenFrom, write } from "./files.ts";
import { artifactMatcher, isBookkeeping } from "./paths.ts";
import { restEvents } from "./rests.ts";
import type { Site } from "./site.ts";
import { noticeUserEdits } from "./user-edits.ts";

const DIFF_BYTES = 60_000;

/** An agent with a fresh context looks for evidence. It gets the diff and the results, not the worker's account. */
export async function review(site: Site, key: AgentKey): Promise<void> {
  const { run, lane, workspace } = site;
  const member = await site.crew.member(key, "read");
  const agent = member.agent.name;
  const isArtifact = artifactMatcher(lane);
  const changed = (await workspace.changes(lane.base, lane.tree)).map(({ path }) => path);
  const paths = changed.filter((path) => !isArtifact(path) && !isBookkeeping(site.state, path));
  const diff = paths.length > 0 ? await workspace.diff(lane.base, lane.tree, { paths, maxBytes: DIFF_BYTES }) : "";
  const prompt = reviewPrompt({ ...site.state, spec: site.spec }, { paths, diff });

  site.record({ type: "review_started", agent });
  const { ending, message } = await callAgent(run, member, {
    ...{ prompt, role: "review", turn: Math.max(1, site.state.lastTurn), dir: lane.dir, conversation: null, tools: [] },
    record: (...events) => site.record(...events.filter(({ type }) => type !== "conversation")),
  });
  await member.scope.sweep();
  // In the sandbox the reviewer cannot write, so any change is the user's.
  await (member.scope.confinement ? noticeUserEdits(site) : undoChanges(site));

  if (!site.lane.claimed) return;
  const verdict = readReview(message.replace(prompt.trim(), ""), site.state.spec);
  const events: NewEvent[] = verdict
    ? [{ type: "reviewed", review: { ...verdict, tree: lane.tree, agent } }]
    : failureOf(ending);
  site.record(...events, ...restEvents(run, key, ending));
}

function failureOf(ending: Ending): NewEvent[] {
  if (ending.kind === "finished") return [{ type: "review_failed", why: "the reviewer gave no verdict." }];
  if (ending.kind === "timed_out") return [{ type: "review_failed", why: "the reviewer timed out." }];
  if (ending.kind !== "failed") return [];
  const detail = clip(ending.failure.message, 1000);
  if (ending.failure.kind === "auth") return [{ type: "troubled", reason: "auth", detail }];
  return isRefunded(ending) && ending.failure.kind !== "missing" ? [] : [{ type: "review_failed", why: detail }];
}

async function undoChanges(site: Site): Promise<void> {
  const { lane, workspace } = site;
  const seen = await workspace.snapshot();
  const paths = (await workspace.changes(lane.tree, seen)).map(({ path }) => path);
  if (paths.length === 0) return;
  const { events } = await edited(site, seen, takenFrom(lane.tree, paths), false);
  const isArtifact = artifactMatcher(lane);
  const notable = paths.filter((path) => !isArtifact(path));
  const text = overwritten("Files changed during the review, and were put back", seen, notable);
  site.record(...events, ...(notable.length > 0 ? [{ type: "note", text } as const] : []));
  await write(site);
}
