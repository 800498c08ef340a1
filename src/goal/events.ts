import type { CheckResult, Failure, Role, Task, Tokens, Tree } from "./records.ts";
import type { Budget, GoalSpec } from "./spec.ts";
import type { Limit, Standing } from "./status.ts";

/** An event as the store holds it. A goal's state is the fold of its events, and every view reads them. */
export type GoalEvent = NewEvent & {
  seq: number;
  /** Epoch milliseconds. */
  at: number;
};

export type NewEvent = (WholeGoalEvent | LaneEvent | Activity) & {
  /** The parallel task whose worktree this concerns; absent for the goal's own workspace. */
  lane?: string;
  turn?: number;
};

export type EventOf<Type extends NewEvent["type"]> = Extract<GoalEvent, { type: Type }>;

type WholeGoalEvent =
  | { type: "created"; id: string; spec: GoalSpec; folder: string; dir: string; branch: string | null }
  | { type: "edited"; spec: GoalSpec }
  | ({ type: "status" } & Standing)
  | { type: "resumed"; changes: Partial<Pick<GoalSpec, "budget" | "step" | "waitForQuota" | "prices" | "planning">> }
  | { type: "message"; text: string }
  | ({ type: "usage"; spender: Spender; model: string | null } & Usage)
  /** The agent's own figure came in, and replaces the estimates for its turn. */
  | { type: "cost_corrected"; spender: Spender; by: number; nowPriced: number }
  | { type: "agent_rested"; agent: AgentKey; rest: Rest | null }
  | { type: "sleeping"; until: number; why: SleepReason }
  | { type: "woke" }
  | { type: "plan_advanced"; stage: PlanStage; budget?: Budget }
  | { type: "tasks_read"; tasks: Task[] }
  | { type: "tasks_added"; tasks: Task[]; requests: number }
  | { type: "task_requested"; title: string; checks: string[] }
  | { type: "task_closed" | "task_reopened" | "task_set_aside"; id: string; title: string }
  | { type: "lane_opened"; task: string; dir: string; branch: string }
  | { type: "lane_removed"; task: string };

type LaneEvent =
  | { type: "first_snapshot"; tree: Tree; userPaths: string[] }
  | { type: "baseline_taken"; runners: Runners }
  | { type: "user_edited"; tree: Tree; reference: Tree; paths: string[]; userPaths: string[]; recheck: Recheck }
  /** `to` is the turn that the files went back before; null when an undo was itself undone. */
  | { type: "undone"; to: number | null; replaced: Tree; paths: string[] }
  | ({ type: "turn_started"; prompt: string } & TurnStart)
  | { type: "conversation"; id: string }
  | { type: "messages_heard"; upTo: number }
  | { type: "signal"; signal: Signal }
  | { type: "turn_ended"; ending: Ending; toolCalls: number | null; jobsRunning: boolean }
  /** `paths` is the agent's work, without what was put back. */
  | { type: "turn_settled"; tree: Tree; paths: string[]; fingerprint: string; marked: string[] }
  | { type: "turn_judged"; progress: boolean; accepted: boolean; failure: string | null }
  /** Goalpost is about to write files. Logged first, so that a crash cannot leave the job half done. */
  | { type: "writing"; tree: Tree; paths: string[]; replaces: Tree; commit: boolean }
  | { type: "written" }
  | { type: "check_started"; name: string; on: CheckSubject }
  | { type: "check_finished"; result: CheckResult; on: CheckSubject }
  /** `results` is null when the checks were interrupted, or were not the goal's regular ones. */
  | { type: "checked"; tree: Tree; results: CheckResult[] | null; flipped: boolean; wrote: CheckWrites }
  /** Files in the workspace that Goalpost's own output goes to. Like what the checks write, they are nobody's work. */
  | { type: "output_found"; paths: string[] }
  /** What the checks say has changed, and not by the agent's honest work. */
  | { type: "floor_moved"; floor: CheckResult[]; accepted: CheckResult[] }
  | { type: "commit_due"; tasks: string[] }
  | { type: "committed"; id: string | null; subject: string; paths: string[] }
  | { type: "commit_failed"; why: string }
  | { type: "claimed" }
  | { type: "claim_checked"; proof: Proof }
  | { type: "claim_refused"; why: string[]; overYardstick: boolean; results: CheckResult[] }
  | { type: "review_started"; agent: string }
  | { type: "reviewed"; review: Review }
  | { type: "review_failed"; why: string }
  | { type: "troubled"; reason: "auth" | "agent_error"; detail: string }
  | { type: "held"; hold: Hold }
  | { type: "approved"; reference: Tree; runners: Runners }
  | { type: "rejected"; why: string | null }
  /** A parallel task passed in its own worktree, and waits to be merged. */
  | { type: "lane_finished" }
  | { type: "lane_rebased"; base: Tree; reference: Tree; conflicts: string[]; accepted: CheckResult[] }
  | { type: "lane_returned" }
  | { type: "merged"; task: string; results: CheckResult[] }
  /** For the user and, with `tell`, for the agent's next prompt. */
  | { type: "note"; text: string | null; tell?: string };

/** What an agent does. It is for people to read, so the oldest is dropped when a log grows too long. */
export type Activity =
  | { type: "text"; text: string }
  | { type: "tool"; name: string; summary: string }
  | { type: "tool_result"; failed: boolean; output: string }
  | { type: "warning"; text: string };

export const ACTIVITY_TYPES: readonly Activity["type"][] = ["text", "tool", "tool_result", "warning"];

export const ACTIVE: NewEvent = { type: "status", status: "active", reason: null, detail: null };

/** Identifies the installed test runners, which snapshots leave out. By path in the workspace. */
export type Runners = Record<string, { version: string; digest: string }>;

export type Spender = "worker" | "subagents" | "reviewer" | "side";

/** A place in the goal's list of agents, or its separate reviewer. */
export type AgentKey = number | "reviewer";

interface Usage {
  tokens: Tokens;
  /** Null when no price is known. */
  cost: number | null;
  estimate: boolean;
  /** The size of the worker's conversation after this request. */
  context: number | null;
}

/** A provider turned an agent away; it is not asked again before `until`. */
export interface Rest {
  kind: "usage_limit" | "transient";
  message: string;
  since: number;
  until: number;
  tries: number;
}

export type SleepReason = "wait" | "every" | "usage_limit" | "transient" | "typing";
export type PlanStage = "drafting" | "auditing" | "ready" | "confirmed";
export type CheckSubject = "workspace" | "original";
/** What the user's edits put out of date: the checks' results, or also the count of tests to keep up. */
export type Recheck = "results" | "floor" | null;

export type Signal = { kind: "claim" } | { kind: "ask"; question: string } | { kind: "wait"; ms: number };

export interface TurnStart {
  number: number;
  role: Role;
  agent: number;
  agentName: string;
  fresh: boolean;
  task: string | null;
  /** The latest user message in the prompt. */
  heard: number;
  before: Tree;
  /** For a planning turn, the commit that the branch must stay at. */
  head: string | null;
}

export type Ending =
  | { kind: "finished"; message: string }
  | { kind: "failed"; failure: Failure }
  | { kind: "timed_out"; timeout: "turn" | "idle" }
  /** `nearly` is a cut that leaves room for the wrap-up. */
  | { kind: "cut"; limit: Limit; nearly: boolean }
  | { kind: "interrupted" };

export interface CheckWrites {
  /** Files, and folders with a closing slash, that belong to the checks from now on. */
  artifacts: string[];
  /** Files that existed before, and that the checks changed. */
  changed: string[];
}

export interface Proof {
  tree: Tree;
  results: CheckResult[];
  /** The tree with these yardstick files put back, on which a second run gave `onOriginal`. */
  original: Tree;
  yardstickChanges: string[];
  onOriginal: CheckResult[] | null;
  /** Why the yardstick is not honest. Only the user can waive these. */
  doubts: string[];
}

export interface Review {
  tree: Tree;
  agent: string;
  passed: boolean;
  findings: string;
  /** One for the objective, then one for each acceptance line. */
  criteria: { text: string; met: boolean | null; evidence: string | null }[];
}

/** A change that waits for the user: these paths, from one tree to another. */
export interface Hold {
  kind: "pause_condition" | "yardstick" | "plan";
  why: string;
  from: Tree;
  to: Tree;
  paths: string[];
}
