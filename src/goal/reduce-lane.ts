import type { EventOf, GoalEvent } from "./events.ts";
import type { Lane } from "./lane.ts";
import { turnEnded, turnJudged, turnSettled, turnStarted, union, without } from "./reduce-turn.ts";
import type { GoalState } from "./state.ts";

const FEEDBACK_KEPT = 12;
const REVIEW_TRIES = 2;

/** What is forgiven when the task changes or the user steps in. */
const FRESH_START = { idleTurns: 0, toollessTurns: 0, repeats: 0, question: null } satisfies Partial<Lane>;

/** What an event changes in a lane. `state` is the goal before the event. */
export function reduceLane(lane: Lane, event: GoalEvent, state: GoalState): Partial<Lane> {
  const { turn } = lane;
  switch (event.type) {
    case "resumed":
      return resumed(lane, state);
    case "edited": {
      const told = tell(lane, "The user edited the goal. The version in this prompt replaces the earlier one.");
      const sameChecks = JSON.stringify(event.spec.checks) === JSON.stringify(state.spec.checks);
      const rechecked = sameChecks
        ? {}
        : ({ recheck: "floor", checkedTree: null, finalResults: [] } satisfies Partial<Lane>);
      const outdated = turn && event.spec.objective !== state.spec.objective && { turn: { ...turn, outdated: true } };
      const voided = { conversation: null, claimed: false, proof: null, review: null };
      return { ...FRESH_START, ...told, ...rechecked, ...outdated, ...voided };
    }
    case "message": {
      const answered = turn?.signal?.kind === "ask" ? { turn: { ...turn, signal: null } } : {};
      return { ...FRESH_START, ...answered, wake: null, review: null };
    }
    case "note":
      return event.tell ? tell(lane, event.tell) : {};

    case "first_snapshot":
      return { stage: "snapshotted", tree: event.tree, base: event.tree, userPaths: event.userPaths };
    case "baseline_taken": {
      if (lane.id !== undefined) return { stage: "working" };
      const { results, tree, rewritten } = lane;
      const start = { baseline: results, accepted: results, floor: results, base: tree, reference: tree };
      return { ...start, stage: "working", runners: event.runners, volatile: rewritten, rewritten: [], stale: false };
    }
    case "user_edited": {
      const { tree, reference, userPaths, paths } = event;
      const recheck = lane.recheck === "floor" ? "floor" : (event.recheck ?? lane.recheck);
      return { tree, reference, userPaths, recheck, ...(paths.length > 0 && { seen: [lane.fingerprint] }) };
    }
    case "undone": {
      const dropped = { turn: null, hold: null, claimed: false, proof: null, warnedOfYardstick: false };
      return { ...FRESH_START, ...dropped, conversation: null, seen: [lane.fingerprint], recheck: "results" };
    }
    case "writing": {
      const { tree, paths } = event;
      return { tree, unwritten: { tree, paths }, pending: event.commit ? union(lane.pending, paths) : lane.pending };
    }
    case "written":
      return { unwritten: null };

    case "turn_started":
      return turnStarted(lane, event);
    case "conversation": {
      if (!turn) return {};
      const known = lane.conversation ?? { size: null, openingSize: null };
      return { conversation: { ...known, id: event.id, agent: turn.agent, task: turn.task, usedAt: event.at } };
    }
    case "usage":
      return lane.conversation && event.context ? { conversation: { ...lane.conversation, size: event.context } } : {};
    case "messages_heard":
      return turn ? { turn: { ...turn, heard: event.upTo } } : {};
    case "signal":
      return turn ? { turn: { ...turn, signal: event.signal } } : {};
    case "turn_ended":
      return turn ? turnEnded(lane, turn, event, state) : {};
    case "turn_settled":
      return turn ? turnSettled(lane, turn, event) : {};
    case "turn_judged":
      return turn ? turnJudged(lane, turn, event) : {};
    case "task_closed":
    case "task_set_aside":
      return { ...FRESH_START, attempts: [], taskChangedFiles: false };
    case "plan_advanced":
      return { ...FRESH_START, conversation: null, attempts: [] };

    case "check_started":
      return event.on === "workspace" ? { checking: true } : {};
    case "checked":
      return checked(lane, event);
    case "output_found":
      return { artifacts: union(lane.artifacts, event.paths) };
    case "floor_moved": {
      const baseline = event.floor.map((start) => lane.baseline.find(({ name }) => name === start.name) ?? start);
      return { baseline, floor: event.floor, accepted: event.accepted, recheck: null };
    }
    case "commit_due":
      return { commitDue: event.tasks };
    case "committed":
      return {
        commitDue: null,
        committedTree: lane.tree,
        commitProblem: null,
        pending: without(lane.pending, event.paths),
      };
    case "commit_failed":
      return { commitDue: null, commitProblem: event.why };

    case "claimed":
      return { claimed: true, proof: null, reviewFailures: 0 };
    case "claim_checked":
      return { proof: event.proof, finalResults: finalOnes(lane, event.proof.results) };
    case "claim_refused":
      return {
        ...tell(lane, `Your claim was refused.\n${event.why.join("\n")}`),
        claimed: false,
        proof: null,
        finalResults: finalOnes(lane, event.results),
        warnedOfYardstick: lane.warnedOfYardstick || event.overYardstick,
      };
    case "reviewed":
      return { review: event.review, reviewFailures: 0 };
    case "review_failed": {
      const reviewFailures = lane.reviewFailures + 1;
      if (reviewFailures < REVIEW_TRIES) return { reviewFailures };
      return { reviewFailures, trouble: { reason: "review_failed", detail: `The review failed twice: ${event.why}` } };
    }
    case "troubled":
      return { trouble: { reason: event.reason, detail: event.detail } };

    case "held":
      return { hold: event.hold };
    case "approved": {
      const approvals = lane.hold && lane.hold.kind !== "plan" ? [...lane.approvals, lane.hold.why] : lane.approvals;
      const approved = { hold: null, approvals, reference: event.reference };
      if (lane.hold?.kind !== "yardstick") return approved;
      const proof = lane.proof && { ...lane.proof, doubts: [] };
      return {
        ...approved,
        proof,
        floor: lane.results,
        runners: event.runners,
        rewritten: [],
        warnedOfYardstick: false,
      };
    }
    case "rejected":
      return {
        ...FRESH_START,
        hold: null,
        claimed: false,
        proof: null,
        rewritten: [],
        warnedOfYardstick: false,
        turn: turn && { ...turn, signal: null, marked: [], ending: { kind: "interrupted" } },
      };

    case "lane_finished":
      return { stage: "finished", conflicts: [], passedTree: lane.tree };
    case "lane_rebased":
      return { base: event.base, reference: event.reference, conflicts: event.conflicts, accepted: event.accepted };
    case "lane_returned":
      return { ...FRESH_START, stage: "working", taskChangedFiles: true };
    case "merged":
      return { results: event.results, accepted: event.results, stale: true };
    default:
      return {};
  }
}

function tell(lane: Lane, text: string): Partial<Lane> {
  // A running turn counts the lines that it was told, so nothing is dropped under it.
  const kept = lane.turn?.phase === "working" ? lane.feedback : lane.feedback.slice(-FEEDBACK_KEPT);
  return { feedback: [...kept, text] };
}

function resumed(lane: Lane, { standing }: GoalState): Partial<Lane> {
  const forgiven = standing.status === "blocked" ? { ...FRESH_START, errors: 0, reviewFailures: 0 } : {};
  const review = lane.review?.passed ? lane.review : null;
  const reminder = "The goal is active again. Any earlier pause, stop or wrap-up notice no longer applies.";
  const told = lane.lastTurn > 0 && !lane.feedback.includes(reminder) ? tell(lane, reminder) : {};
  return { ...forgiven, ...told, review, trouble: null, wake: null, stale: lane.stale || lane.lastTurn > 0 };
}

function checked(lane: Lane, { tree, results, flipped, wrote }: EventOf<"checked">): Partial<Lane> {
  const files = {
    checking: false,
    tree,
    artifacts: union(lane.artifacts, wrote.artifacts),
    rewritten: union(lane.rewritten, wrote.changed),
  };
  if (results) return { ...files, results, flipped, checkedTree: tree, stale: wrote.changed.length > 0 };
  return { ...files, checkedTree: lane.checkedTree === lane.tree ? tree : lane.checkedTree };
}

function finalOnes(lane: Lane, results: Lane["results"]): Lane["results"] {
  return results.filter(({ name }) => !lane.results.some((regular) => regular.name === name));
}
