import type { Failure, Role, Tokens } from "../goal/records.ts";
import type { NamedAgentSpec } from "../goal/spec.ts";
import type { Env, Scope } from "../process/types.ts";

/** Turns one agent's stream into common events and one classified outcome. It holds no policy. */
export interface Agent {
  readonly name: string;
  readonly can: Abilities;
  /** Must not throw: failures go in the outcome. Every event is emitted before it settles. */
  run(turn: TurnRequest): Promise<TurnOutcome>;
  /** Lets go of whatever was kept between turns. */
  close?(): Promise<void>;
}

export interface Abilities {
  resume: boolean;
  fork: boolean;
  /** When it reports tokens: after each model request, at the end of a turn, or never. */
  usage: "live" | "end" | "none";
  /** It takes the goal tools. */
  tools: boolean;
  /** It emits `tool` and `tool_result` events, so a turn with none called no tool. */
  showsTools: boolean;
  /** It takes a message in the middle of a turn. */
  steer: boolean;
}

export interface TurnRequest {
  prompt: string;
  /** `review` and `side` are read-only: the adapter withholds whatever writes. */
  role: Role;
  cwd: string;
  /** The conversation to go on with, or null for a fresh one. A fork leaves no trace in the original. */
  conversation: { id: string; fork: boolean } | null;
  tools: GoalTool[];
  /** GOAL_ID, GOAL_TURN and GOAL_ROLE, for every process of the turn. */
  env: Env;
  /** Starts processes, in the sandbox if there is one. It is the same for every turn of one `Agent`. */
  scope: Scope;
  /** A private folder that the agent's processes can write, kept for as long as the goal. */
  stateDir: string;
  /** May be aborted from inside `emit`; the agent must then start no further model request. */
  signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** An agent that can be steered registers here for messages to pass on mid-turn. */
  onSteer(listener: (text: string) => void): void;
}

export interface GoalTool {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: { type: "object"; properties: Record<string, object>; required: string[] };
  /** Checks its own input and never throws. Answers within 45 seconds. */
  call(input: Record<string, unknown>): Promise<string>;
}

export type AgentEvent =
  /** As soon as the id is known, so that a crash can resume it. */
  | { type: "conversation"; id: string }
  /** A whole message or line, not a delta. */
  | { type: "text"; text: string }
  | { type: "tool"; id: string; name: string; summary: string }
  | { type: "tool_result"; id: string; failed: boolean; output: string }
  | UsageEvent
  /** The agent's own figure for this whole turn, in US dollars. It replaces the sum of the turn's requests. */
  | { type: "turn_cost"; cost: number }
  /** Something for the user to see, such as a retry. */
  | { type: "warning"; text: string }
  /** A sign of life with nothing to show, such as a streamed delta. */
  | { type: "alive" };

/** Tokens not reported before: a delta, never a running total. */
export interface UsageEvent {
  type: "usage";
  tokens: Tokens;
  model: string | null;
  /** The agent's own figure, in US dollars. */
  cost?: number;
  subagent?: boolean;
  /** Paid by subscription, so any cost is an estimate. */
  subscription?: boolean;
  /** Not one request of the conversation (a sum, a compaction), so it says nothing of the context's size. */
  aggregate?: boolean;
}

export type TurnOutcome =
  | { kind: "finished"; message: string }
  | { kind: "failed"; failure: Failure }
  /** The request's signal was aborted. */
  | { kind: "stopped" };

/** Names in one folder. Its scripts, Markdown files and `.env` need no listing. */
export interface SettingsFolder {
  folder: string;
  /** Made empty if missing, as a sandbox mounts only what exists. The program must take empty and missing alike. */
  always?: string[];
  /** Those that it may treat differently if they are there and empty, or that few users have. */
  ifPresent?: string[];
  /** The text that says nothing, for a file of `always` in which an empty text or `{}` would not do. */
  blanks?: Record<string, string>;
}

/** One line of the table of agents. */
export interface Adapter {
  /** The program on PATH, or null for one that needs none. */
  program: string | null;
  /** How to install it. */
  install: string;
  /** Where it keeps its login and conversations, which the sandbox leaves writable. */
  statePaths(env: Env): string[];
  /** What it obeys or runs among those, which the sandbox keeps read-only: it would outlast the goal, unconfined. */
  settings?(env: Env): SettingsFolder | SettingsFolder[];
  /** Starts nothing. Throws an InputError if the spec cannot work. */
  create(spec: NamedAgentSpec, env: Env): Agent | Promise<Agent>;
}
