import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentTurn, runGoal } from "../src/index.ts";
import type { Env } from "../src/process/types.ts";

/**
 * Runs a real goal in `dir`, an existing scratch folder, and gives its id. The agent is scripted: it changes one file
 * a turn and never finishes, so the goal stops at its limit of `turns`. `env` chooses the store.
 */
export async function makeLongGoal(dir: string, env: Env, turns = 2000): Promise<string> {
  const counter = join(dir, "count.txt");
  writeFileSync(counter, "0\n");

  function run({ number, usage, log }: AgentTurn): string {
    log(`Reading count.txt, which stands at ${number - 1}.`);
    usage({ input: 900 + ((number * 37) % 400), cached: 6000, output: 120, model: "scripted", cost: 0.004 });
    writeFileSync(counter, `${number}\n`);
    return `Counted to ${number}.`;
  }

  function check() {
    const count = Number(readFileSync(counter, "utf8"));
    return { passed: count > turns, reason: `count.txt holds ${count}, and must pass ${turns}.` };
  }

  const { id, turns: done } = await runGoal({
    dir,
    env,
    objective: `Count past ${turns} in count.txt, one step a turn.`,
    agent: { name: "scripted", reportsUsage: true, run },
    checks: [{ name: "count", run: check }],
    budget: { turns },
    notify: [],
  });
  if (done !== turns) throw new Error(`Goal ${id} stopped after ${done} of ${turns} turns.`);
  return id;
}
