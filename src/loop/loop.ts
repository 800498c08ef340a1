import { nextStep, type Step } from "../goal/next-step.ts";
import { commit } from "./commit.ts";
import { conclude } from "./conclude.ts";
import { write } from "./files.ts";
import { judge } from "./judge.ts";
import { prepare } from "./prepare.ts";
import { prove } from "./prove.ts";
import { review } from "./review.ts";
import { settle } from "./settle.ts";
import type { Site } from "./site.ts";
import { sleep } from "./sleep.ts";
import { addRequestedTasks, setAside } from "./task-list.ts";
import { withinTimeLimit } from "./time-limit.ts";
import { recheck } from "./user-edits.ts";
import { work } from "./work.ts";

/**
 * The loop. `nextStep` decides from the stored state alone, and each step records what it did, so a run that is
 * killed anywhere goes on from there. Returns the step that it stops at.
 */
export async function loop(site: Site): Promise<Step> {
  for (;;) {
    const moment = site.run.moment();
    const step = nextStep(site.state, site.lane, moment);
    if (step.do === "stop" || site.run.effects.handsBack.includes(step.do)) return step;
    await take(site, step);
  }
}

// biome-ignore format: one line a step
async function take(site: Site, step: Exclude<Step, { do: "stop" }>): Promise<void> {
  switch (step.do) {
    case "prepare": return withinTimeLimit(site, prepare); // snapshot the start, and run the checks on it
    case "work": return work(site, step); // prompt the agent, and meter it
    case "settle": return settle(site); // snapshot, put back what is protected, hold what needs approval
    case "judge": return withinTimeLimit(site, judge); // run the checks, read progress, close tasks
    case "commit": return commit(site);
    case "prove": return prove(site); // on a claim: every check, also on the original yardstick
    case "review": return review(site, step.agent);
    case "conclude": return conclude(site); // complete, ask the user, or send the agent back
    case "sleep": return sleep(site, step);
    case "write": return write(site); // bring the files in line with the record
    case "recheck": return withinTimeLimit(site, recheck); // after the user's edits
    case "add_tasks": return addRequestedTasks(site);
    case "set_aside": return setAside(site, step.task);
    case "fan_out": return (await import("./parallel.ts")).fanOut(site, loop);
  }
}
