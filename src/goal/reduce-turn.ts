import type { Ending, EventOf } from "./events.ts";
import type { Lane, OpenTurn } from "./lane.ts";
import type { GoalState } from "./state.ts";
import { headline } from "./text.ts";

const FAILURES_IN_A_ROW = 3;
const FINGERPRINTS_KEPT = 64;
const ATTEMPTS_KEPT = 6;

/** A turn that the provider or the set-up turned away costs no turn. */
export function isRefunded(ending: Ending): boolean {
  return ending.kind === "failed" && ending.failure.kind !== "context" && ending.failure.kind !== "other";
}

export function turnStarted(lane: Lane, event: EventOf<"turn_started">): Partial<Lane> {
  const { number, role, agent, agentName, fresh, task, heard, before, head } = event;
  return {
    turn: {
      number,
      role,
      agent,
      agentName,
      fresh,
      task,
      heard,
      before,
      head,
      phase: "working",
      told: lane.feedback.length,
      signal: null,
      ending: { kind: "interrupted" },
      toolCalls: null,
      jobsRunning: false,
      paths: [],
      marked: [],
      newTree: false,
      outdated: false,
    },
    lastTurn: number,
    task,
    taskChangedFiles: task === lane.task && lane.taskChangedFiles,
    conversation: fresh ? null : lane.conversation,
    wake: null,
    // The world moves while the goal sleeps.
    stale: lane.stale || lane.wake !== null,
    claimed: false,
    proof: null,
  };
}

export function turnEnded(lane: Lane, turn: OpenTurn, event: EventOf<"turn_ended">, state: GoalState): Partial<Lane> {
  const { ending, toolCalls, jobsRunning, at } = event;
  const { everyMs } = state.spec;
  const waitMs = turn.signal?.kind === "wait" ? turn.signal.ms : null;
  const conversation = lane.conversation && {
    ...lane.conversation,
    usedAt: at,
    openingSize: lane.conversation.openingSize ?? lane.conversation.size,
  };
  const ended: Partial<Lane> = {
    turn: { ...turn, phase: "ended", ending, toolCalls, jobsRunning },
    retry: isRefunded(ending),
    conversation,
  };
  if (waitMs !== null) Object.assign(ended, { wake: { at: at + waitMs, why: "wait" }, stale: true });
  else if (everyMs !== null && !isRefunded(ending)) ended.wake = { at: at + everyMs, why: "every" };

  // Only a turn that ran to its end is known to have heard its prompt.
  if (ending.kind === "finished") {
    const heard = { feedback: lane.feedback.slice(turn.told), heard: turn.heard };
    return { ...ended, ...heard, errors: 0, lastMessage: ending.message };
  }
  if (ending.kind !== "failed") return ended;

  const { kind, message } = ending.failure;
  if (kind === "usage_limit" || kind === "transient") return ended;
  if (kind === "auth") return { ...ended, trouble: { reason: "auth", detail: message } };
  if (kind === "missing") return { ...ended, trouble: { reason: "agent_error", detail: message } };
  if (kind === "context" && !turn.fresh) return { ...ended, conversation: null };

  const errors = lane.errors + 1;
  const detail = `${turn.agentName} failed ${errors} turns in a row. The last time: ${message}`;
  const trouble = errors >= FAILURES_IN_A_ROW ? { reason: "agent_error" as const, detail } : null;
  return { ...ended, errors, trouble, conversation: null, agent: turn.agent + 1 };
}

export function turnSettled(lane: Lane, turn: OpenTurn, event: EventOf<"turn_settled">): Partial<Lane> {
  const { tree, paths, marked, fingerprint } = event;
  const newTree = !lane.seen.includes(fingerprint);
  const usersOnly = new Set(lane.userPaths).difference(new Set(lane.pending));
  const users = { replaces: turn.before, paths: paths.filter((path) => usersOnly.has(path)) };
  return {
    ...(users.paths.length > 0 && { userWorkChanged: [...lane.userWorkChanged, users] }),
    turn: { ...turn, phase: "settled", paths, marked, newTree },
    tree,
    fingerprint,
    seen: newTree ? [...lane.seen, fingerprint].slice(-FINGERPRINTS_KEPT) : lane.seen,
    pending: union(lane.pending, paths),
    taskChangedFiles: lane.taskChangedFiles || fingerprint !== lane.fingerprint,
  };
}

export function turnJudged(lane: Lane, turn: OpenTurn, event: EventOf<"turn_judged">): Partial<Lane> {
  const { progress, failure } = event;
  const judged: Partial<Lane> = { turn: null, accepted: event.accepted ? lane.results : lane.accepted };
  const hadItsChance = turn.ending.kind === "finished" || turn.ending.kind === "timed_out";
  if (!progress && (!hadItsChance || turn.signal?.kind === "wait")) return judged;

  const summary = turn.ending.kind === "finished" ? headline(turn.ending.message, 200) : "(cut short)";
  const attempt = { turn: turn.number, summary, paths: turn.paths.slice(0, 8), progress };
  return {
    ...judged,
    attempts: [...lane.attempts, attempt].slice(-ATTEMPTS_KEPT),
    idleTurns: progress ? 0 : lane.idleTurns + 1,
    toollessTurns: !progress && turn.toolCalls === 0 ? lane.toollessTurns + 1 : 0,
    agent: progress ? lane.agent : turn.agent + 1,
    repeats: failure !== null && failure === lane.failure ? lane.repeats + 1 : 0,
    failure,
    question: questionAfter(lane, turn, progress),
  };
}

/** A question leaves the agent one more turn to find another route. */
function questionAfter({ question }: Lane, turn: OpenTurn, progress: boolean): Lane["question"] {
  const asked = turn.signal?.kind === "ask" ? turn.signal.question : null;
  if (question && !progress) return { text: asked ?? question.text, turnsLeft: 0 };
  return asked === null ? null : { text: asked, turnsLeft: 1 };
}

export function union(first: string[], second: string[]): string[] {
  return second.length === 0 ? first : [...new Set([...first, ...second])];
}

export function without(paths: string[], removed: string[]): string[] {
  const gone = new Set(removed);
  return paths.filter((path) => !gone.has(path));
}
