import type { Budget, Check, CommandAgentSpec, ContextMode, NotifyTarget, PauseCondition, Price } from "./spec.ts";

/** What one source (the flags, a goal file or the user's config) says about a goal. What it leaves out is absent. */
export interface Settings {
  checks?: Check[];
  protect?: string[];
  yardstick?: string[];
  allowTestChanges?: boolean;
  pauseOn?: PauseCondition[];
  budget?: Partial<Budget>;
  /** Names, or one shell command. */
  agent?: string[] | { command: string };
  model?: string;
  baseUrl?: string;
  agentArgs?: string[];
  /** On or off, an agent's name, or a shell command. */
  review?: boolean | string | { command: string };
  reviewerModel?: string;
  context?: ContextMode;
  tasks?: string;
  completionPromise?: string;
  commit?: boolean;
  sandbox?: boolean;
  writable?: string[];
  notify?: NotifyTarget[];
  setup?: string;
  turnTimeoutMs?: number;
  idleTimeoutMs?: number;
  everyMs?: number;
  step?: boolean;
  worktree?: boolean;
  parallel?: number;
  waitForQuota?: boolean;
  prices?: Record<string, Price>;
  agents?: Record<string, CommandAgentSpec>;
}

/** Later sources win, key by key; limits, prices and agents win one by one. */
export function mergeSettings(...sources: Settings[]): Settings {
  return sources.reduce((earlier, later) => {
    const { model, baseUrl, agentArgs, ...general } = earlier;
    // A model or arguments that were chosen for one agent mean nothing to another.
    const changesAgent = earlier.agent && later.agent && firstAgent(earlier.agent) !== firstAgent(later.agent);
    return {
      ...(changesAgent ? general : earlier),
      ...later,
      budget: { ...earlier.budget, ...later.budget },
      prices: { ...earlier.prices, ...later.prices },
      agents: { ...earlier.agents, ...later.agents },
    };
  }, {});
}

function firstAgent(agent: NonNullable<Settings["agent"]>): string | undefined {
  return Array.isArray(agent) ? agent[0] : agent.command;
}
