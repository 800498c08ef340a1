type OneOrMore<Value> = Value | readonly Value[];

/** A time with its unit, such as "90s", "10m" or "1h30m". */
type Duration = string;

export interface CheckInput {
  /** A shell command that must exit 0. */
  run: string;
  name?: string;
  /** Run only on a claim. */
  final?: boolean;
  /** Final, and the agent learns only its name and whether it passed. */
  hidden?: boolean;
  timeout?: Duration;
  /** A glob of the JUnit XML reports that the command writes. */
  junit?: string;
}

/** The keys of a goal file, in camelCase. `pause_on` and `pause-on` are read as `pauseOn`. */
export interface SettingsInput {
  checks?: OneOrMore<string | CheckInput>;
  protect?: OneOrMore<string>;
  yardstick?: OneOrMore<string>;
  allow?: OneOrMore<"test-changes">;
  /** `delete-file`, `add-dependency`, `change:GLOB`, or a sentence that the agent is told to ask about first. */
  pauseOn?: OneOrMore<string>;
  /** Tokens may be written as "200k"; cost is in US dollars. */
  budget?: { turns?: number | string; tokens?: number | string; time?: Duration; cost?: number | string };
  agent?: OneOrMore<string>;
  agentCmd?: string;
  model?: string;
  baseUrl?: string;
  agentArgs?: OneOrMore<string>;
  /** On, off, or an agent's name. */
  review?: boolean | string;
  reviewerCmd?: string;
  reviewerModel?: string;
  context?: "auto" | "marathon" | "relay";
  tasks?: string;
  completionPromise?: string;
  commit?: boolean;
  sandbox?: boolean;
  writable?: OneOrMore<string>;
  /** `bell`, `desktop`, `speak`, `none`, a webhook's URL, or a command. */
  notify?: OneOrMore<string | { command: string }>;
  notifyCmd?: OneOrMore<string>;
  setup?: string;
  turnTimeout?: Duration;
  idleTimeout?: Duration;
  every?: Duration;
  step?: boolean;
  worktree?: boolean;
  parallel?: number | string;
  /** Sleep through a usage limit. */
  wait?: boolean;
  /** US dollars per million tokens, by model. */
  prices?: Record<string, { input: number; output: number; cached?: number; cacheWrite?: number }>;
  agents?: Record<string, { command: string; protocol?: "text" | "acp"; pty?: boolean; writable?: OneOrMore<string> }>;
}
