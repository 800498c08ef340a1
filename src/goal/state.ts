import type { AgentKey, EventOf, PlanStage, Rest, SleepReason, Spender } from "./events.ts";
import { type Lane, newLane } from "./lane.ts";
import type { Task, Tokens } from "./records.ts";
import type { GoalSpec } from "./spec.ts";
import type { Standing } from "./status.ts";

/** Everything that the next step depends on. It does not grow with the number of turns. */
export interface GoalState {
  id: string;
  spec: GoalSpec;
  /** Where the goal was started; with `--worktree` the work happens elsewhere, in `main.dir`. */
  folder: string;
  createdAt: number;
  standing: Standing;
  /** Turns charged to the budget, and the highest number given to one. */
  turns: number;
  lastTurn: number;
  turnsAtResume: number;
  spend: Partial<Record<Spender, Spend>>;
  /** What the worker's last two model requests took. */
  lastRequests: { tokens: number; cost: number }[];
  /** The user's latest messages. */
  messages: { seq: number; text: string }[];
  rests: Partial<Record<AgentKey, Rest>>;
  sleep: { until: number; why: SleepReason } | null;
  /** What is happening now, and since when. */
  action: { text: string; at: number } | null;
  plan: PlanStage | null;
  tasks: Task[] | null;
  requestedTasks: { title: string; checks: string[] }[];
  setAside: string[];
  wrappedUp: boolean;
  main: Lane;
  /** The worktrees of parallel tasks. */
  lanes: Lane[];
}

export interface Spend extends Tokens {
  cost: number;
  /** How many requests had no known price. */
  unpriced: number;
  estimate: boolean;
}

export function initialState({ id, spec, folder, dir, branch, at }: EventOf<"created">): GoalState {
  return {
    id,
    spec,
    folder,
    createdAt: at,
    standing: { status: "active", reason: null, detail: null },
    turns: 0,
    lastTurn: 0,
    turnsAtResume: 0,
    spend: {},
    lastRequests: [],
    messages: [],
    rests: {},
    sleep: null,
    action: null,
    plan: spec.planning ? "drafting" : null,
    tasks: null,
    requestedTasks: [],
    setAside: [],
    wrappedUp: false,
    main: newLane(undefined, dir, branch),
    lanes: [],
  };
}

export function findLane(state: GoalState, id: string | undefined): Lane | undefined {
  return id === undefined ? state.main : state.lanes.find((lane) => lane.id === id);
}

export function isPlanning(state: GoalState): boolean {
  return state.plan !== null && state.plan !== "confirmed";
}

export function unheardMessages(state: GoalState, lane: Lane): GoalState["messages"] {
  return state.messages.filter((message) => message.seq > lane.heard);
}

export function heldLane(state: GoalState): Lane | undefined {
  return [state.main, ...state.lanes].find((lane) => lane.hold);
}

export function openTasks(state: GoalState): Task[] {
  return state.tasks?.filter((task) => !task.done) ?? [];
}
