import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GOAL } from "../peers/goalpost.ts";
import { newPlace, sh, withStandIn, writeFiles } from "../support/place.ts";
import { start } from "../support/process.ts";
import { atMost, median, type Report } from "../support/report.ts";

const TURNS = 2000;
const STRETCH = 400;
const PATIENCE_MS = 900_000;
/** The engine grows its heap by steps, so "flat" allows for one. */
const FLAT = 1.1;

/** Changes one file. Every tenth turn it notes the time, and the resident size of the goal's process. */
const AGENT = `echo $GOAL_TURN > count.txt
[ $((GOAL_TURN % 10)) = 0 ] || exit 0
echo $(date +%s%3N) $(awk '/VmRSS/ { print $2 }' /proc/$(cat ~/pid)/status) >> ~/samples`;

export default async function longRun(): Promise<Report> {
  const place = withStandIn(newPlace({ "count.txt": "0\n" }), AGENT);
  const args = ["run", "Count up", "--check", "test -s count.txt", "--agent-cmd", "codex", "--max-turns", `${TURNS}`];
  const { child, exited } = start(place, [...GOAL, ...args], AbortSignal.timeout(PATIENCE_MS));
  writeFiles(place.home, { pid: `${child.pid}` });
  const { output } = await exited;
  if (sh(place, "cat count.txt") !== `${TURNS}`) throw new Error(`The goal stopped early:\n${output.slice(-1000)}`);

  const lines = readFileSync(join(place.home, "samples"), "utf8").trim().split("\n");
  const samples = lines.map((line) => line.split(" ").map(Number));
  const stretches = Array.from({ length: TURNS / STRETCH }, (_, at) => {
    const part = samples.slice((at * STRETCH) / 10, ((at + 1) * STRETCH) / 10);
    return {
      turns: `${at * STRETCH + 1} to ${(at + 1) * STRETCH}`,
      mb: median(part.map(([, kb = 0]) => (kb * 1024) / 1e6)),
      ms: ((part.at(-1)?.[0] ?? 0) - (part[0]?.[0] ?? 0)) / (STRETCH - 10),
    };
  });
  const [second, last] = [stretches[1]?.mb ?? 0, stretches.at(-1)?.mb ?? 0];
  return {
    title: "A goal of 2,000 turns",
    rows: [["Turns", "Resident MB", "ms a turn"], ...stretches.map(({ turns, mb, ms }) => [turns, mb, ms])],
    targets: [atMost("Memory in the last stretch within a tenth of the second", FLAT, last, second)],
  };
}
