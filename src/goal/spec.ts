/** A goal as it is stored: every default filled in, and nothing that JSON cannot hold. */
export interface GoalSpec {
  objective: string;
  /** The lines under an "Acceptance" heading of the objective. */
  acceptance: string[];
  /** The goal file's absolute path. */
  file: string | null;
  checks: Check[];
  protect: string[];
  /** Globs added to the default yardstick; one that starts with `!` is taken out of it. */
  yardstick: string[];
  allowTestChanges: boolean;
  pauseOn: PauseCondition[];
  budget: Budget;
  /** Later agents take over when the first is limited or stuck. */
  agents: [AgentSpec, ...AgentSpec[]];
  /** `worker` is whichever agent is at work, in a fresh context. */
  reviewer: AgentSpec | "worker" | null;
  context: ContextMode;
  /** The task list's path in the workspace. */
  tasksFile: string | null;
  planning: Planning | null;
  completionPromise: string;
  commit: boolean;
  /** `named` leaves the user's own commands unconfined. */
  sandbox: "all" | "named" | "none";
  /** Absolute paths that the sandbox leaves writable, besides its defaults. */
  writable: string[];
  /** Installs dependencies in a new worktree. */
  setup: string | null;
  prices: Record<string, Price>;
  turnTimeoutMs: number;
  idleTimeoutMs: number;
  everyMs: number | null;
  step: boolean;
  parallel: number;
  /** Sleep through a usage limit, where false exits. */
  waitForQuota: boolean;
}

export interface Check {
  name: string;
  /** A shell command, or null for a function that the library's caller supplies under this name. */
  run: string | null;
  /** Run only on a claim. */
  final: boolean;
  /** Final, and the agent learns only its name and whether it passed. */
  hidden: boolean;
  timeoutMs: number;
  /** A glob of the JUnit XML reports that the command writes. */
  junit?: string;
}

export const DEFAULT_CHECK_TIMEOUT_MS = 3_600_000;

export type PauseCondition =
  | { kind: "delete-file" }
  | { kind: "add-dependency" }
  | { kind: "change"; glob: string }
  | { kind: "ask-first"; sentence: string };

export interface Budget {
  turns: number;
  timeMs: number;
  tokens: number | null;
  /** US dollars. */
  cost: number | null;
}

export type ContextMode = "auto" | "marathon" | "relay";

interface Planning {
  /** Start work without waiting for the user to confirm the plan. */
  confirmed: boolean;
  /** The limit on all turns once work starts; null for the default, which depends on the plan. */
  turnsAfter: number | null;
}

export type AgentSpec = NamedAgentSpec | CommandAgentSpec | FunctionAgentSpec | HostAgentSpec;

/** An agent that Goalpost has an adapter for. */
export interface NamedAgentSpec {
  kind: "named";
  name: string;
  model: string | null;
  args: string[];
  /** The built-in agent's OpenAI-compatible endpoint. */
  baseUrl: string | null;
}

/** A shell command, from `--agent-cmd` or the user's config. */
export interface CommandAgentSpec {
  kind: "command";
  name: string;
  command: string;
  model: string | null;
  args: string[];
  protocol: "text" | "acp";
  /** Give it a pseudo-terminal. */
  pty: boolean;
  /** Absolute paths of its own state. */
  writable: string[];
}

/** A function that the library's caller supplies under this name. */
interface FunctionAgentSpec {
  kind: "function";
  name: string;
}

/** The agent that the user sits in, which reaches Goalpost through a hook or MCP. */
export interface HostAgentSpec {
  kind: "host";
  name: string;
  conversation: string | null;
  via: "hook" | "mcp";
}

export function hostOf({ agents: [first] }: GoalSpec): HostAgentSpec | null {
  return first.kind === "host" ? first : null;
}

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
}

export type NotifyTarget =
  | { kind: "bell" | "desktop" | "speak" }
  | { kind: "webhook"; url: string; shape: "json" | "slack" | "discord" | "feishu" | "ntfy" }
  | { kind: "command"; command: string };
