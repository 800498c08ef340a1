// Runs the scenarios named as arguments, or the usual ones, and prints Markdown. docs/benchmarks.md has the method.
import { availableParallelism, cpus, loadavg } from "node:os";
import { messageOf } from "../src/goal/errors.ts";
import { markdown, type Scenario } from "./support/report.ts";

const SCENARIOS = [
  ...["cheats", "no-progress", "overshoot", "quota", "cost", "tasks", "overhead", "memory", "start-up"],
  ...["resumed-turn", "parallel", "long-run", "snapshot", "task-list", "views"],
];
/** These take minutes more, and have no peer. */
const ONLY_BY_NAME = ["kept-alive", "scale"];

const known = [...SCENARIOS, ...ONLY_BY_NAME];
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !known.includes(name));
if (unknown) {
  console.error(`No scenario is named ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

// So that scratch folders are removed, and what still runs is ended.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}.\n`);
for (const name of wanted.length > 0 ? wanted : SCENARIOS) {
  const [startedAt, load] = [performance.now(), loadavg()[0] ?? 0];
  try {
    const scenario: Scenario = (await import(`./scenarios/${name}.ts`)).default;
    console.log(markdown(await scenario()));
  } catch (error) {
    console.log(`The scenario ${name} could not be run: ${messageOf(error)}\n`);
    process.exitCode = 1;
  }
  console.error(`(${name} took ${Math.round((performance.now() - startedAt) / 1000)} s, from a load of ${load})\n`);
}
