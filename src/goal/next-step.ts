import { describeLimit, limitOnNextTurn, limitReached } from "./budget.ts";
import type { AgentKey, Rest, SleepReason } from "./events.ts";
import type { Lane } from "./lane.ts";
import { type GoalState, heldLane, isPlanning, openTasks, unheardMessages } from "./state.ts";
import { type BlockReason, isLive, type Limit, type Standing } from "./status.ts";
import { readyTasks } from "./task-order.ts";
import { listed } from "./text.ts";

const IDLE_TURNS = 3;
const IDLE_TURNS_WITHOUT_TOOLS = 2;

export interface Moment {
  now: number;
  elapsedMs: number;
  typingUntil: number;
}

export type Step =
  | { do: "write" | "settle" | "commit" | "prepare" | "recheck" | "judge" }
  | { do: "add_tasks" | "prove" | "conclude" | "fan_out" }
  | { do: "review"; agent: AgentKey }
  | { do: "work"; agent: number; task: string | null; wrapUp: boolean }
  | { do: "set_aside"; task: string }
  | { do: "sleep"; until: number; why: SleepReason }
  /** With no standing, the goal's status is already as it should be. */
  | { do: "stop"; standing: Standing | null };

/** What a lane does next. Pure: the order of these rules is the whole policy of the loop. */
export function nextStep(state: GoalState, lane: Lane, moment: Moment): Step {
  const { turn } = lane;
  const live = isLive(state.standing.status);
  const spent = limitOnNextTurn(state, moment.elapsedMs);
  const waking = lane.wake && lane.wake.at > moment.now && !spent ? lane.wake : null;

  // Whatever the status, the files are left in a known state, so that later edits are known to be the user's.
  if (lane.unwritten) return { do: "write" };
  if (turn && turn.phase !== "settled") {
    // What background jobs write during a wait is still this turn's work.
    return live && waking && turn.jobsRunning ? sleep(waking.at, waking.why) : { do: "settle" };
  }
  if (lane.commitDue) return { do: "commit" };
  if (!live) return { do: "stop", standing: null };

  const hold = heldLane(state)?.hold;
  if (hold) return block("approval", hold.why);

  // A claim is verified before limits apply. Other checks do not start once the time is up.
  const outOfTime = moment.elapsedMs >= state.spec.budget.timeMs;
  const unprepared = lane.stage === "new" || lane.stage === "snapshotted";
  if (unprepared) return outOfTime ? limited(state, moment, "time") : { do: "prepare" };
  if (lane.recheck && !outOfTime) return { do: "recheck" };
  if (turn) {
    const claims = turn.signal?.kind === "claim" || turn.marked.length > 0;
    return outOfTime && !claims ? limited(state, moment, "time") : { do: "judge" };
  }
  if (lane.stage !== "working") return { do: "stop", standing: null };
  if (lane.id === undefined && state.requestedTasks.length > 0) return { do: "add_tasks" };
  const toFinish = (other: Lane) => other.turn || other.stage === "finished" || other.stage === "merged";
  if (lane.id === undefined && !outOfTime && state.lanes.some(toFinish)) return { do: "fan_out" };
  if (lane.trouble) return block(lane.trouble.reason, lane.trouble.detail);
  if (hasLostItsTask(state, lane)) return { do: "stop", standing: null };

  const userGoesFirst = !spent && unheardMessages(state, lane).length > 0 && state.spec.parallel === 1;
  if (lane.claimed && !userGoesFirst) return claimStep(state, lane, moment);
  if (spent) return limited(state, moment, spent);

  const stuck = stuckStep(state, lane);
  if (stuck) return stuck;
  if (state.spec.step && state.turns > state.turnsAtResume) {
    return { do: "stop", standing: { status: "paused", reason: "step", detail: "One turn is done (--step)." } };
  }
  if (waking) return sleep(waking.at, waking.why);
  if (moment.typingUntil > moment.now) return sleep(moment.typingUntil, "typing");
  return workStep(state, lane, moment);
}

/** The user has removed a parallel task from the list, or marked it as done. */
function hasLostItsTask(state: GoalState, { id }: Lane): boolean {
  return id !== undefined && !openTasks(state).some((task) => task.id === id);
}

/** The next stage in proving a claim: the checks, then the review, then the verdict. */
function claimStep(state: GoalState, lane: Lane, moment: Moment): Step {
  const { reviewer } = state.spec;
  // What a reviewer found goes to the agent even if the user has edited files since.
  if (reviewer && lane.review?.passed === false && lane.review.tree === lane.proof?.tree) return { do: "conclude" };
  if (lane.proof?.tree !== lane.tree) return { do: "prove" };
  if (!reviewer || lane.review?.tree === lane.tree) return { do: "conclude" };

  const spent = limitReached(state, moment.elapsedMs, "hard");
  if (spent) return limited(state, moment, spent, " The claim is not reviewed yet; that comes first on resume.");
  const agent = available<AgentKey>(
    state,
    reviewer === "worker" ? workers(state, lane) : ["reviewer" as const],
    moment,
  );
  return typeof agent === "object" ? sitOut(state, agent) : { do: "review", agent };
}

function stuckStep(state: GoalState, lane: Lane): Step | null {
  if (lane.question) return lane.question.turnsLeft > 0 ? null : block("question", lane.question.text);
  // Each agent gets a turn before two empty ones count as a stall.
  const talksOnly = lane.toollessTurns >= Math.max(IDLE_TURNS_WITHOUT_TOOLS, state.spec.agents.length);
  if (lane.idleTurns < IDLE_TURNS && !talksOnly) return null;
  if (lane.task !== null) return { do: "set_aside", task: lane.task };
  return block("stalled", `${lane.idleTurns} turns in a row made no progress.`);
}

function workStep(state: GoalState, lane: Lane, moment: Moment): Step {
  let task = lane.id ?? null;
  if (task !== null && state.setAside.includes(task)) return { do: "stop", standing: null };
  if (task === null && !isPlanning(state) && openTasks(state).length > 0) {
    const ready = readyTasks(state.tasks ?? [], new Set(state.setAside));
    const next = ready.find(({ id }) => id === lane.task) ?? ready[0];
    if (!next) return block("stalled", `These tasks made no progress, and were set aside: ${listed(state.setAside)}.`);
    task = next.id;
  }
  const agent = available(state, workers(state, lane), moment);
  if (typeof agent === "object") return sitOut(state, agent);
  if (state.spec.parallel > 1 && lane.id === undefined && task !== null) return { do: "fan_out" };
  return { do: "work", agent, task, wrapUp: limitReached(state, moment.elapsedMs, "wrapUp") !== null };
}

/** The goal's agents in the order to try them: a stuck one goes to the back. */
function workers({ spec }: GoalState, lane: Lane): number[] {
  return spec.agents.map((_, index) => (lane.agent + index) % spec.agents.length);
}

/** The first agent with quota left, or the rest to sit out. A passing fault is no reason to change agents. */
function available<Key extends AgentKey>(state: GoalState, agents: Key[], { now }: Moment): Key | Rest {
  const rests: Rest[] = [];
  for (const agent of agents) {
    const rest = state.rests[agent];
    if (!rest || rest.until <= now) return agent;
    rests.push(rest);
    if (rest.kind === "transient") break;
  }
  return rests.reduce((soonest, rest) => (rest.until < soonest.until ? rest : soonest));
}

function sitOut({ spec }: GoalState, { kind, until, message }: Rest): Step {
  if (kind === "transient" || spec.waitForQuota) return sleep(until, kind);
  return { do: "stop", standing: { status: "usage_limited", reason: null, detail: message } };
}

function sleep(until: number, why: SleepReason): Step {
  return { do: "sleep", until, why };
}

function block(reason: BlockReason, detail: string): Step {
  return { do: "stop", standing: { status: "blocked", reason, detail } };
}

function limited(state: GoalState, { elapsedMs }: Moment, reason: Limit, more = ""): Step {
  const detail = describeLimit(state, elapsedMs, reason) + more;
  return { do: "stop", standing: { status: "budget_limited", reason, detail } };
}
