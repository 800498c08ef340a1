import type { AgentKey, Ending, NewEvent } from "../goal/events.ts";
import type { Tree } from "../goal/records.ts";
import { isRefunded } from "../goal/reduce-turn.ts";
import { clip } from "../goal/text.ts";
import { readReview, reviewPrompt } from "../prompts/review.ts";
import { callAgent } from "./call-agent.ts";
import { committable } from "./commit.ts";
import { overwritten, write } from "./files.ts";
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
    prompt,
    role: "review",
    turn: Math.max(1, site.state.lastTurn),
    dir: lane.dir,
    conversation: null,
    tools: [],
    record: (...events) => site.record(...events.filter(({ type }) => type !== "conversation")),
  });
  await member.scope.sweep();
  const verdict = readReview(message.replace(prompt.trim(), ""), site.state.spec);
  // In the sandbox the reviewer cannot write, so any change is the user's.
  if (!member.scope.confinement) await undoChanges(site);
  else if (!verdict?.passed || (await mayStartOver(site))) await noticeUserEdits(site);

  if (!site.lane.claimed) return;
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

/**
 * Edits during a review send the claim round once more. A log would do so for ever, so after that the verdict on the
 * proven files stands, unless the edits would be committed with them.
 */
async function mayStartOver(site: Site): Promise<boolean> {
  const [latest] = site.run.ledger.events({ types: ["claimed", "reviewed"], limit: 1, newest: true });
  if (latest?.type !== "reviewed") return true;
  const due = new Set(site.spec.commit ? committable(site) : []);
  return (await changedMeanwhile(site)).paths.some((path) => due.has(path));
}

async function undoChanges(site: Site): Promise<void> {
  const { seen, paths } = await changedMeanwhile(site);
  if (paths.length === 0) return;
  const { tree } = site.lane;
  const text = overwritten("Files changed during the review, and were put back", seen, paths);
  site.record({ type: "writing", tree, paths, replaces: seen, commit: false }, { type: "note", text });
  await write(site);
}

async function changedMeanwhile({ lane, workspace }: Site): Promise<{ seen: Tree; paths: string[] }> {
  const seen = await workspace.snapshot();
  const isArtifact = artifactMatcher(lane);
  const paths = (await workspace.changes(lane.tree, seen)).map(({ path }) => path);
  return { seen, paths: paths.filter((path) => !isArtifact(path)) };
}
