import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { createGoal } from "../../src/index.ts";
import { cleanEnv, initRepo, scratchDir } from "./scratch.ts";

export const CLAIMED = "<promise>COMPLETE</promise>";

/** A clock that moves only when it is slept on or pushed. */
export function scriptedClock(start = Date.UTC(2030, 0, 1)) {
  let time = start;
  return {
    now: () => time,
    async sleep(ms) {
      time += ms;
      await setImmediate();
    },
    jump(ms) {
      time += ms;
    },
  };
}

/** A stored goal in a scratch repository. Unless told otherwise, it is met once the file `done` exists. */
export async function storedGoal({ files = {}, ...options }) {
  const dir = initRepo(scratchDir(files));
  const env = { ...cleanEnv(), GOAL_HOME: scratchDir(), ...options.env };
  const isDone = ({ dir }) => existsSync(join(dir, "done"));
  const goal = await createGoal({ objective: "Make the file done", checks: isDone, ...options, dir, env });
  onTestFinished(() => goal.close());
  const events = async (type) => (await Array.fromAsync(goal.events())).filter((event) => event.type === type);
  return { goal, dir, env, events };
}
