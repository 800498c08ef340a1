import { setTimeout as delay } from "node:timers/promises";
import { type AgentTurn, type Goal, openGoal } from "../../src/index.ts";
import type { Env } from "../../src/process/types.ts";
import { openHeadless } from "../../test/tui/headless.ts";
import { median } from "./report.ts";

const OPENINGS = 5;
const EVENTS = 30;
/** The engine collects the garbage of starting up some seconds later. */
const SETTLE_MS = 15_000;
const IDLE_MS = 8000;

type Headless = ReturnType<typeof openHeadless>;

export interface TerminalViewFigures {
  /** Medians, from starting the process until the panel and the last turn are on the screen. */
  openMs: number;
  openCpuMs: number;
  /** From storing an event in another process until it is on the screen. */
  eventMedianMs: number;
  eventWorstMs: number;
  /** Of one core: on a stopped goal, and on a running one whose agent is silent, where the clocks tick. */
  idleCpuPercent: number;
  tickingCpuPercent: number;
}

/** Measures the built command on a headless 80×24 terminal. `dir` holds a goal from `makeLongGoal`, which gains a turn. */
export async function measureTerminalView(launcher: string, env: Env, dir: string): Promise<TerminalViewFigures> {
  const goal = openGoal({ dir, env });
  const { turns } = goal.status();
  async function viewing<Result>(measure: (view: Headless, openMs: number) => Promise<Result>) {
    const startedAt = performance.now();
    const view = openHeadless(launcher, { cwd: dir, env });
    try {
      await view.shows(new RegExp(`${turns} turns[^]*Turn ${turns}`));
      return await measure(view, performance.now() - startedAt);
    } finally {
      view.child.kill();
      await view.exited;
    }
  }

  const openings: { wall: number; cpu: number }[] = [];
  for (let count = 0; count < OPENINGS; count++)
    openings.push(await viewing(async (view, wall) => ({ wall, cpu: await view.cpuMs() })));
  const live = await viewing(async (view) => {
    await delay(SETTLE_MS);
    const idleCpuPercent = await cpuPercent(view);
    return { idleCpuPercent, ...(await duringTurn(goal, view)) };
  }).finally(() => goal.close());
  return {
    openMs: median(openings.map(({ wall }) => wall)),
    openCpuMs: median(openings.map(({ cpu }) => cpu)),
    ...live,
  };
}

/** Gives the goal one more turn, in which the agent speaks now and then, and then falls silent. */
async function duringTurn(goal: Goal, view: Headless) {
  const delays: number[] = [];
  let tickingCpuPercent: number | undefined;
  async function run({ log }: AgentTurn): Promise<string> {
    for (let count = 0; count < EVENTS; count++) {
      // Uneven gaps, so that events fall all over the view's polling interval.
      await delay(100 + ((count * 37) % 100));
      const saidAt = performance.now();
      log(`Event ${count}.`);
      await view.shows(`│ Event ${count}.`);
      delays.push(performance.now() - saidAt);
    }
    tickingCpuPercent = await cpuPercent(view);
    return "Measured.";
  }
  const { detail } = await goal.resume({
    budget: { turns: goal.status().turns + 1 },
    agent: { name: "scripted", run },
    checks: [{ name: "count", run: () => ({ passed: false, reason: "Not counted." }) }],
  });
  if (tickingCpuPercent === undefined) throw new Error(`The measured turn did not finish. ${detail}`);
  return { eventMedianMs: median(delays), eventWorstMs: Math.max(...delays), tickingCpuPercent };
}

async function cpuPercent(view: Headless): Promise<number> {
  const [before, startedAt] = [await view.cpuMs(), performance.now()];
  await delay(IDLE_MS);
  return (100 * ((await view.cpuMs()) - before)) / (performance.now() - startedAt);
}
