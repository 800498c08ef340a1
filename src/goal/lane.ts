import type { Ending, Hold, Proof, Recheck, Review, Runners, Signal, TurnStart } from "./events.ts";
import type { CheckResult, Tree } from "./records.ts";

/** One line of work in one folder: the goal's own workspace, or a parallel task's worktree. */
export interface Lane {
  /** The parallel task's id; undefined for the goal's own workspace. */
  id: string | undefined;
  dir: string;
  /** Where commits go. */
  branch: string | null;
  stage: "new" | "snapshotted" | "working" | "finished" | "merged";

  /** The files at the start; for a parallel task, the workspace's files when it last caught up with them. */
  base: Tree;
  /** The files as Goalpost last saw or left them. */
  tree: Tree;
  /** The start, with the user's edits and approvals. The original yardstick comes from here. */
  reference: Tree;
  unwritten: { tree: Tree; paths: string[] } | null;
  /** The agent's work that is not committed yet. */
  pending: string[];
  /** Uncommitted files that hold the user's edits, and so are never committed. */
  userPaths: string[];
  /** Each turn that was the first to change some of those, by the files as they were before it. */
  userWorkChanged: { replaces: Tree; paths: string[] }[];
  artifacts: string[];
  /** Files that the checks changed at the start, and those that they have changed only since. */
  volatile: string[];
  rewritten: string[];
  conflicts: string[];
  /** The files on which a parallel task passed in its own worktree. */
  passedTree: Tree;
  /** The names of the tasks that a commit which is due will close. */
  commitDue: string[] | null;
  /** The files at the last commit; empty before the first. */
  committedTree: Tree;
  commitProblem: string | null;

  checking: boolean;
  /** The regular checks' results: at the start, at the last accepted tree, and now. */
  baseline: CheckResult[];
  accepted: CheckResult[];
  results: CheckResult[];
  /** The counts that the yardstick must keep up. */
  floor: CheckResult[];
  runners: Runners;
  checkedTree: Tree | null;
  /** The world may have moved, so `results` cannot be reused. */
  stale: boolean;
  recheck: Recheck;
  /** A check went from failing to passing with no change to the files. */
  flipped: boolean;
  /** Results of the checks that run only on a claim. */
  finalResults: CheckResult[];

  turn: OpenTurn | null;
  lastTurn: number;
  /** A turn that the provider turned away is tried again under its number. */
  retry: boolean;
  task: string | null;
  taskChangedFiles: boolean;
  conversation: Conversation | null;
  agent: number;
  heard: number;
  /** What the next prompt must tell the agent. */
  feedback: string[];
  lastMessage: string;
  attempts: Attempt[];
  wake: { at: number; why: "wait" | "every" } | null;

  /** Identifies the agent's work, notes aside; `seen` holds the latest values. */
  fingerprint: string;
  seen: string[];
  /** Turns in a row: with no progress, of those with no tool call, with an error, and with the same failure. */
  idleTurns: number;
  toollessTurns: number;
  errors: number;
  repeats: number;
  failure: string | null;
  question: { text: string; turnsLeft: number } | null;
  trouble: { reason: "auth" | "agent_error" | "review_failed"; detail: string } | null;

  claimed: boolean;
  proof: Proof | null;
  review: Review | null;
  reviewFailures: number;
  warnedOfYardstick: boolean;
  hold: Hold | null;
  /** What the user waived, for the report. */
  approvals: string[];
}

export interface OpenTurn extends TurnStart {
  phase: "working" | "ended" | "settled";
  /** How many lines of feedback its prompt held. */
  told: number;
  signal: Signal | null;
  ending: Ending;
  toolCalls: number | null;
  jobsRunning: boolean;
  paths: string[];
  marked: string[];
  newTree: boolean;
  /** The user has changed the objective since its prompt, so it cannot claim the goal. */
  outdated: boolean;
}

interface Conversation {
  agent: number;
  id: string;
  task: string | null;
  usedAt: number;
  /** Its size in tokens: now, and when its first turn ended. */
  size: number | null;
  openingSize: number | null;
}

interface Attempt {
  turn: number;
  summary: string;
  paths: string[];
  progress: boolean;
}

/** Whether a turn still has a hold on the files, so that what changes there is taken for the agent's work. */
export function hasUnsettledTurn({ turn }: Lane): boolean {
  return turn !== null && turn.phase !== "settled";
}

const NO_WORK = "0";

export function newLane(id: string | undefined, dir: string, branch: string | null): Lane {
  return {
    id,
    dir,
    branch,
    stage: "new",
    base: "",
    tree: "",
    reference: "",
    unwritten: null,
    pending: [],
    userPaths: [],
    userWorkChanged: [],
    artifacts: [],
    volatile: [],
    rewritten: [],
    conflicts: [],
    passedTree: "",
    commitDue: null,
    committedTree: "",
    commitProblem: null,
    checking: false,
    baseline: [],
    accepted: [],
    results: [],
    floor: [],
    runners: {},
    checkedTree: null,
    stale: false,
    recheck: null,
    flipped: false,
    finalResults: [],
    turn: null,
    lastTurn: 0,
    retry: false,
    task: id ?? null,
    taskChangedFiles: false,
    conversation: null,
    agent: 0,
    heard: 0,
    feedback: [],
    lastMessage: "",
    attempts: [],
    wake: null,
    fingerprint: NO_WORK,
    seen: [NO_WORK],
    idleTurns: 0,
    toollessTurns: 0,
    errors: 0,
    repeats: 0,
    failure: null,
    question: null,
    trouble: null,
    claimed: false,
    proof: null,
    review: null,
    reviewFailures: 0,
    warnedOfYardstick: false,
    hold: null,
    approvals: [],
  };
}
