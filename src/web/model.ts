// What the server sends and the page draws. The wording is done on the server, and every string is plain text.
import type { Limit } from "../goal/status.ts";
import type { Line, Tone } from "../views/line.ts";

export const TURNS_PER_PAGE = 20;

export interface GoalRow {
  id: string;
  title: string;
  state: Line;
  running: boolean;
  detail: string | null;
  folder: string;
  createdAt: number;
  meters: string[];
}

export interface GoalList {
  rows: GoalRow[];
  total: number;
  pages: number;
}

export interface GoalView extends Omit<GoalRow, "meters"> {
  /** Null when the title is all of it. */
  objective: string | null;
  facts: string[];
  meters: Meter[];
  /** What is happening now: since a time, or until one. */
  activity: { text: string; at: number; ends: boolean } | null;
  question: string | null;
  approval: { id: string; why: string; paths: string; isPlan: boolean } | null;
  /** The control that fits; null once the goal has ended. */
  control: "pause" | "resume" | null;
  /** Each limit as it stands, with a higher one for a limit that was reached. */
  limits: { name: Limit; now: string; proposed: string }[];
  lastTurn: number;
  /** Each changes when the parts that depend on it need loading again. */
  stamps: { events: number; turns: number; work: number; files: string };
}

export interface Meter {
  name: string;
  value: string;
  note: string;
  /** From 0 to 1; null with no limit. */
  share: number | null;
  tone: Tone;
}

/** The values are by turn, from turn 0. */
export interface Series {
  title: string;
  unit: "count" | "dollars";
  values: (number | null)[];
  /** A dashed line to compare with: all the tests, or the limit. */
  against: (number | null)[] | null;
  summary: string;
}

export interface Charts {
  passing: Series | null;
  spend: Series | null;
}

export interface TurnRow {
  number: number;
  summary: string;
  startedAt: number;
  facts: string[];
  result: Line | null;
  badges: Line[];
  /** Its snapshot is taken, so its diff is final. */
  settled: boolean;
}

export interface TurnView {
  prompt: string | null;
  activity: (Line & { seq: number; at: number; kind: "speech" | "output" | "step" })[];
  /** Says what `activity` leaves out. */
  gap: string | null;
  checks: CheckRun[];
}

export interface CheckRun extends Line {
  output: string;
}

export interface TaskRow {
  title: string;
  state: "done" | "current" | "set aside" | "open";
  checks: string[];
}

export interface Evidence {
  criteria: { text: string; verdict: Line; evidence: string | null }[];
  review: CheckRun | null;
  checks: { name: string; before: string; after: CheckRun }[];
  /** Headed lists, with the empty ones left out. */
  lists: { heading: string; tone: Tone; items: string[] }[];
  tasks: TaskRow[];
}

export interface DiffView {
  files: DiffFile[];
  /** Says what is left out. */
  gap: string | null;
}

export interface DiffFile {
  path: string;
  note: string;
  added: number;
  removed: number;
  rows: DiffRow[];
}

export type DiffRow = [mark: "+" | "-" | " " | "@", before: number | null, after: number | null, text: string];

export interface ApprovalView {
  diff: DiffView;
  /** What a plan asks the user to confirm. */
  tasks: TaskRow[];
  openQuestions: string[];
}

/** A saved report holds the server's answers, by path. */
export interface Saved {
  id: string;
  savedAt: number;
  answers: Record<string, unknown>;
}
