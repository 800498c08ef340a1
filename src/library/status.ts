import { tokensUsed } from "../goal/budget.ts";
import type { Hold, PlanStage, SleepReason, Spender } from "../goal/events.ts";
import { SHORT_TREE, type TestCounts } from "../goal/records.ts";
import type { Budget } from "../goal/spec.ts";
import { type GoalState, heldLane, type Spend } from "../goal/state.ts";
import { isFinished, isLive, type Standing } from "../goal/status.ts";
import type { Ledger } from "../store/ledger.ts";

/** What `goal status --json` prints. What an agent does not report is null, never 0. */
export type GoalStatus = Standing &
  Spending & {
    id: string;
    objective: string;
    /** A live process holds the goal. */
    running: boolean;
    /** Where the goal was started, and where the work happens: these differ with `--worktree`. */
    folder: string;
    dir: string;
    branch: string | null;
    agent: string;
    /** The goal was set inside the agent that the user sits in. */
    hosted: boolean;
    createdAt: number;
    turns: number;
    elapsedMs: number;
    budget: Budget;
    spend: Partial<Record<Spender, Spending>>;
    /** `passed` is null for a check that has not run. */
    checks: { name: string; passed: boolean | null; flaky: boolean; tests: TestCounts | null }[];
    tasks: { total: number; done: number } | null;
    /** The tasks being worked on. */
    currentTasks: string[];
    plan: PlanStage | null;
    action: { text: string; at: number } | null;
    sleep: { until: number; why: SleepReason } | null;
    question: string | null;
    approval: Pick<Hold, "kind" | "why" | "paths"> | null;
    commitProblem: string | null;
    /** Files whose uncommitted work the agent changed or threw away, and the snapshot that `restore` finds it in. */
    userWorkChanged: { snapshot: string; paths: string[] }[];
  };

export interface Spending {
  /** `input` leaves out `cached`, and `used` is `input` plus `output`. */
  tokens: Record<"used" | "input" | "cached" | "output", number | null>;
  /** US dollars. */
  cost: number | null;
  costIsEstimate: boolean;
}

export function statusOf(ledger: Ledger): GoalStatus {
  const running = ledger.held;
  const state = ledger.sync();
  const { id, spec, standing, main, tasks } = state;
  const lanes = [main, ...state.lanes];
  const unfinished = !isFinished(standing.status);
  const hold = unfinished ? heldLane(state)?.hold : null;
  const agent = spec.agents[(main.turn?.agent ?? main.agent) % spec.agents.length] ?? spec.agents[0];
  const active = new Set(unfinished ? lanes.map((lane) => lane.task) : []);
  return {
    id,
    objective: spec.objective,
    ...standing,
    running,
    folder: state.folder,
    dir: main.dir,
    branch: main.branch,
    agent: agent.name,
    hosted: agent.kind === "host",
    createdAt: state.createdAt,
    turns: state.turns,
    elapsedMs: ledger.elapsedMs,
    ...spendingOf(Object.values(state.spend)),
    budget: spec.budget,
    spend: Object.fromEntries(Object.entries(state.spend).map(([spender, spend]) => [spender, spendingOf([spend])])),
    checks: checksOf(state),
    tasks: tasks && {
      total: tasks.length + state.requestedTasks.length,
      done: tasks.filter(({ done }) => done).length,
    },
    currentTasks: tasks?.filter((task) => !task.done && active.has(task.id)).map(({ title }) => title) ?? [],
    plan: state.plan,
    action: running ? state.action : null,
    sleep: running ? state.sleep : quotaReset(state),
    question: unfinished ? questionOf(state) : null,
    approval: hold ? { kind: hold.kind, why: hold.why, paths: hold.paths } : null,
    commitProblem: main.commitProblem,
    userWorkChanged: main.userWorkChanged
      .filter(({ paths }) => paths.some((path) => path !== spec.tasksFile))
      .map(({ replaces, paths }) => ({ snapshot: replaces.slice(0, SHORT_TREE), paths })),
  };
}

/** The goal is live, and a process or a host agent has it in hand. */
export function isGoing({ status, running, hosted }: GoalStatus): boolean {
  return isLive(status) && (running || hosted);
}

function spendingOf(spends: Spend[]): Spending {
  const sum = (count: (spend: Spend) => number) =>
    spends.length > 0 ? spends.reduce((total, spend) => total + count(spend), 0) : null;
  const cost = sum(({ unpriced }) => unpriced) === 0 ? sum((spend) => spend.cost) : null;
  return {
    tokens: {
      used: sum(tokensUsed),
      input: sum(({ input, cacheWrite }) => input + cacheWrite),
      cached: sum(({ cached }) => cached),
      output: sum(({ output }) => output),
    },
    cost: cost === null ? null : Number(cost.toFixed(9)),
    costIsEstimate: spends.some(({ estimate }) => estimate),
  };
}

function checksOf({ spec, main }: GoalState): GoalStatus["checks"] {
  return spec.checks.map(({ name, hidden }) => {
    const result = [...main.results, ...main.finalResults].find((candidate) => candidate.name === name);
    return {
      name,
      passed: result?.passed ?? null,
      flaky: result?.flaky ?? false,
      tests: hidden ? null : (result?.tests ?? null),
    };
  });
}

function quotaReset({ standing, rests }: GoalState): GoalStatus["sleep"] {
  const resets = Object.values(rests).flatMap((rest) => rest?.until ?? []);
  return standing.status === "usage_limited" && resets.length > 0
    ? { until: Math.min(...resets), why: "usage_limit" }
    : null;
}

function questionOf({ main, lanes }: GoalState): string | null {
  const asked = [main, ...lanes].map(({ turn, question }) =>
    turn?.signal?.kind === "ask" ? turn.signal.question : question?.text,
  );
  return asked.find(Boolean) ?? null;
}
