import { tokensUsed } from "./budget.ts";
import type { EventOf, GoalEvent, Spender } from "./events.ts";
import { type Lane, newLane } from "./lane.ts";
import { reduceLane } from "./reduce-lane.ts";
import { isRefunded } from "./reduce-turn.ts";
import { findLane, type GoalState, type Spend } from "./state.ts";
import { headline } from "./text.ts";

const MESSAGES_KEPT = 50;
const NO_SPEND: Spend = { input: 0, cached: 0, cacheWrite: 0, output: 0, cost: 0, unpriced: 0, estimate: false };

/** The state after one more event. Pure. */
export function reduce(state: GoalState, event: GoalEvent): GoalState {
  const next = { ...state, ...goalChange(state, event) };
  const action = actionOf(event);
  if (action !== undefined) next.action = action === null ? null : { text: headline(action, 200), at: event.at };

  const concernsEveryLane = event.type === "resumed" || event.type === "edited" || event.type === "message";
  const advance = (lane: Lane) =>
    concernsEveryLane || lane.id === event.lane ? { ...lane, ...reduceLane(lane, event, state) } : lane;
  return { ...next, main: advance(next.main), lanes: next.lanes.map(advance) };
}

function goalChange(state: GoalState, event: GoalEvent): Partial<GoalState> {
  switch (event.type) {
    case "edited":
      return { spec: event.spec, wrappedUp: false };
    case "status": {
      const { type, seq, at, lane, turn, ...standing } = event;
      return { standing, sleep: event.status === "usage_limited" ? state.sleep : null };
    }
    case "resumed":
      return {
        standing: { status: "active", reason: null, detail: null },
        spec: { ...state.spec, ...event.changes },
        turnsAtResume: state.turns,
        rests: {},
        sleep: null,
        setAside: state.standing.reason === "stalled" ? [] : state.setAside,
        wrappedUp: false,
      };
    case "message":
      return { messages: [...state.messages, { seq: event.seq, text: event.text }].slice(-MESSAGES_KEPT) };
    case "usage":
      return used(state, event);
    case "cost_corrected":
      return charge(state, event.spender, (spend) => ({
        ...spend,
        cost: spend.cost + event.by,
        unpriced: spend.unpriced - event.nowPriced,
      }));
    case "agent_rested":
      return { rests: { ...state.rests, [event.agent]: event.rest ?? undefined } };
    case "sleeping":
      return { sleep: { until: event.until, why: event.why } };
    case "woke":
      return { sleep: null };
    case "turn_started":
      return { turns: state.turns + 1, lastTurn: Math.max(state.lastTurn, event.number) };
    case "turn_ended":
      if (isRefunded(event.ending)) return { turns: state.turns - 1 };
      return findLane(state, event.lane)?.turn?.role === "wrapup" ? { wrappedUp: true } : {};
    case "plan_advanced":
      return { plan: event.stage, spec: { ...state.spec, budget: event.budget ?? state.spec.budget } };
    case "tasks_read":
      return { tasks: event.tasks };
    case "tasks_added":
      return {
        tasks: [...(state.tasks ?? []), ...event.tasks],
        requestedTasks: state.requestedTasks.slice(event.requests),
      };
    case "task_requested":
      return { requestedTasks: [...state.requestedTasks, { title: event.title, checks: event.checks }] };
    case "task_closed":
    case "task_reopened": {
      const done = event.type === "task_closed";
      return {
        tasks: state.tasks?.map((task) => (task.id === event.id ? { ...task, done } : task)) ?? null,
        setAside: state.setAside.filter((id) => id !== event.id),
      };
    }
    case "task_set_aside":
      return { setAside: [...state.setAside, event.id] };
    case "lane_opened":
      return { lanes: [...state.lanes, branchedFrom(state.main, newLane(event.task, event.dir, event.branch))] };
    case "merged":
      return { lanes: state.lanes.map((lane) => (lane.id === event.task ? { ...lane, stage: "merged" } : lane)) };
    case "lane_removed":
      return { lanes: state.lanes.filter((lane) => lane.id !== event.task) };
    case "rejected":
      return state.plan === "ready" ? { plan: "drafting" } : {};
    default:
      return {};
  }
}

function used(state: GoalState, { spender, tokens, cost, estimate, context }: EventOf<"usage">): Partial<GoalState> {
  const charged = charge(state, spender, (spend) => ({
    input: spend.input + tokens.input,
    cached: spend.cached + tokens.cached,
    cacheWrite: spend.cacheWrite + tokens.cacheWrite,
    output: spend.output + tokens.output,
    cost: spend.cost + (cost ?? 0),
    unpriced: spend.unpriced + (cost === null ? 1 : 0),
    estimate: spend.estimate || estimate,
  }));
  if (context === null) return charged;
  const request = { tokens: tokensUsed(tokens), cost: cost ?? 0 };
  return { ...charged, lastRequests: [...state.lastRequests.slice(-1), request] };
}

function charge(state: GoalState, spender: Spender, add: (spend: Spend) => Spend): Partial<GoalState> {
  return { spend: { ...state.spend, [spender]: add(state.spend[spender] ?? NO_SPEND) } };
}

/** A parallel task starts from the workspace's files, and from what is known about them. */
function branchedFrom(main: Lane, lane: Lane): Lane {
  const { tree, reference, artifacts, volatile, baseline, results, floor } = main;
  const known = { tree, reference, artifacts, volatile, baseline, results, floor };
  return { ...lane, ...known, base: tree, checkedTree: tree, accepted: results };
}

/** Undefined leaves the current action as it is. */
function actionOf(event: GoalEvent): string | null | undefined {
  switch (event.type) {
    case "turn_started":
      return `${event.agentName} is at work`;
    case "text":
    case "warning":
      return event.text.trim() ? event.text : undefined;
    case "tool":
      return `${event.name} ${event.summary}`;
    case "tool_result":
      return "thinking";
    case "check_started":
      return `checking: ${event.name}`;
    case "review_started":
      return `${event.agent} is reviewing`;
    case "turn_ended":
    case "checked":
    case "sleeping":
    case "status":
      return null;
    default:
      return undefined;
  }
}
