import type { Check } from "./spec.ts";

/** The id of a snapshot of the workspace. Equal files give equal ids. */
export type Tree = string;

export interface Change {
  /** Relative to the workspace, with forward slashes. */
  path: string;
  /** Identifies the mode and content on each side; null where the file is absent. */
  before: string | null;
  after: string | null;
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  /** Names of the failing tests, up to a bound. */
  failing: string[];
}

export interface CheckResult {
  name: string;
  passed: boolean;
  hidden: boolean;
  /** Null when the check timed out, could not run, or is a function. */
  exitCode: number | null;
  timedOut: boolean;
  /** It both failed and passed on one tree. */
  flaky: boolean;
  durationMs: number;
  /** Null when the runner's output could not be read. */
  tests: TestCounts | null;
  /** The few lines that tell why it failed; for a pass, the last few lines. */
  excerpt: string;
}

/** Tokens of one or more model requests. The four counts do not overlap. */
export interface Tokens {
  /** Input that was neither read from a cache nor written to one. */
  input: number;
  cached: number;
  cacheWrite: number;
  /** Includes reasoning. */
  output: number;
}

export interface Task {
  /** The file's own id, or one derived from the title. */
  id: string;
  title: string;
  description: string;
  criteria: string[];
  checks: Check[];
  /** Lowest first. */
  priority: number | null;
  dependsOn: string[];
  /** Tasks of a lower group finish before those of a higher one start. */
  group: number | null;
  done: boolean;
}

export type Role = "work" | "plan" | "review" | "side" | "wrapup";

export interface Failure {
  /**
   * `usage_limit`: the quota or credit is spent. `transient`: a rate limit, 5xx or network fault.
   * `auth`: bad credentials. `missing`: no such program. `context`: overflow, or a lost conversation.
   */
  kind: "usage_limit" | "transient" | "auth" | "missing" | "context" | "other";
  /** For `auth` and `missing`, this includes the fix. */
  message: string;
  /** When the provider says to try again, in epoch milliseconds. */
  retryAt?: number;
}

/** What the user is told when a goal ends or needs them. */
export interface Notice {
  event: "complete" | "blocked" | "budget_limited" | "usage_limited" | "question" | "fault" | "test";
  id: string;
  status: string;
  reason: string | null;
  objective: string;
  workspace: string;
  /** One or two sentences, fit to be spoken. */
  message: string;
}

/** How much of a snapshot's id a person is shown. */
export const SHORT_TREE = 12;
