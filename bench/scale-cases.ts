import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createGoal, listGoals, runGoal } from "../src/index.ts";
import { makeLongGoal } from "./long-goal.ts";
import { GOAL } from "./peers/goalpost.ts";
import { AGEING_MS, commitFiles, newPlace, type Place, sh } from "./support/place.ts";
import { run, start } from "./support/process.ts";
import { sideBySide } from "./support/report.ts";

const SMALL = { files: 10, turns: 3, stored: 0, running: 0 };
export const AT_ONCE = 20;
/** Each is the small case with one thing made large. */
export const CASES = {
  Small: SMALL,
  "50,000 files": { ...SMALL, files: 50_000 },
  "2,000 turns": { ...SMALL, turns: 2000 },
  "1,000 goals": { ...SMALL, stored: 1000 },
  "20 at once": { ...SMALL, running: AT_ONCE },
};

/** Changes one file a turn, as the agent of `makeLongGoal` does. */
export const COUNTER = '[ "$GOAL_ROLE" != work ] || echo "$GOAL_ID $GOAL_TURN" > count.txt';

/** Runs the command, and throws unless it exits as expected. */
export async function goal(place: Place, args: string[], expected = 0): Promise<string> {
  const { code, output } = await run(place, [...GOAL, ...args]);
  if (code !== expected) throw new Error(`goal ${args.join(" ")} exited with ${code}:\n${output.slice(-1000)}`);
  return output;
}

/** Does the work in a repository whose goal has stopped after its turns, and can go on with a command as its agent. */
export async function inCase<Result>(size: typeof SMALL, work: (place: Place) => Promise<Result>): Promise<Result> {
  const place = newPlace();
  const files = Array.from({ length: size.files }, (_, at) => [`src/${at % 50}/${at % 2500}/${at}.js`, `// ${at}\n`]);
  commitFiles(place, { ...Object.fromEntries(files), "count.txt": "0\n", "tasks.md": "- [ ] Count\n" });
  // Packed, as a clone is.
  sh(place, "git repack -adq");
  await delay(AGEING_MS);
  sh(place, "git status --porcelain");
  await storeGoals(place, size.stored);
  await makeLongGoal(place.dir, place.env, size.turns);
  const byCommand = ["--agent-cmd", COUNTER, "--check", "test -f done", "--max-turns", "5000", "--step"];
  await goal(place, ["edit", ...byCommand, "--pause-on", "change:held.txt"]);

  const others = neighbours(place, size.running).map((other) =>
    start(other, [...GOAL, "run", "Think", "--check", "false", "--agent-cmd", "while sleep 1; do date; done"]),
  );
  try {
    const hasEnded = () => others.some(({ child }) => child.exitCode !== null);
    const working = () => listGoals(place).filter(({ running, turns }) => running && turns > 0).length;
    while (others.length > 0 && working() < others.length) {
      if (hasEnded()) throw new Error("A goal that should have gone on has stopped.");
      await delay(500);
    }
    return await work(place);
  } finally {
    for (const { stop } of others) stop();
    await Promise.all(others.map(({ exited }) => exited));
  }
}

/** Other folders whose goals share the place's store. */
export function neighbours(place: Place, count: number): Place[] {
  return Array.from({ length: count }, () => ({ ...newPlace({ "count.txt": "0\n" }), env: place.env }));
}

/** Finished goals. Every tenth has run a turn; the others were cleared before their first. */
async function storeGoals({ home, env }: Place, count: number): Promise<void> {
  const numbers = Array.from({ length: count }, (_, at) => at);
  await sideBySide(numbers, async (at) => {
    const dir = join(home, `project-${at}`);
    mkdirSync(dir);
    const options = { dir, env, objective: `Goal ${at}`, checks: ["test -f done"], notify: [] };
    const agentCmd = "touch done; echo '<promise>COMPLETE</promise>'";
    if (at % 10 === 0) return void (await runGoal({ ...options, agentCmd }));
    const created = await createGoal({ ...options, agentCmd });
    await created.clear().finally(() => created.close());
  });
}
