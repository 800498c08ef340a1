import { statSync } from "node:fs";
import { join } from "node:path";
import { withCommand } from "../peers/goalpost.ts";
import { type Job, type Peer, provide } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { ralphy } from "../peers/ralphy.ts";
import { CLAIM, newPlace, sh, withStandIn } from "../support/place.ts";
import { run, timed } from "../support/process.ts";
import { atMost, inRounds, median, type Report } from "../support/report.ts";

const TURNS = 50;
const ROUNDS = 3;
const FILES = 200;
const JOB: Job = { objective: "Count up in count.txt", check: "test -s count.txt", turns: TURNS };

/** Changes one file, and leaves a mark whose time says when it ran. */
const AGENT = `read turn < ~/turn; turn=$((turn + 1)); echo $turn > ~/turn; echo $turn > count.txt; : > ~/mark-$turn`;
const COMMIT = "git add -A && git commit -qm Turn";

type Subject = Pick<Peer, "name" | "program" | "run"> & { does: string; agent: string; job: Job };

const bareLoop: Pick<Peer, "name" | "run"> = {
  name: "Bare `sh` loop",
  async run(place, { objective, check }) {
    const turn = `echo '${objective}' | codex; sh -c '${check}' && ${COMMIT}`;
    return (await run(place, ["sh", "-c", `for turn in $(seq ${TURNS}); do ${turn}; done`])).code === 0;
  },
};

/** These two commit, and go on, only from one task to the next. */
const BY_TASKS = { ...JOB, tasks: Array.from({ length: TURNS }, (_, at) => `Count to ${at + 1}`) };

const SUBJECTS: Subject[] = [
  { ...withCommand, does: "snapshot, check, commit, ledger", agent: AGENT, job: JOB },
  { ...bareLoop, does: "check, commit", agent: AGENT, job: JOB },
  { ...ralphy, does: "commit (by the agent)", agent: `${AGENT}; ${COMMIT}`, job: BY_TASKS },
  { ...ralphTui, does: "commit", agent: `${AGENT}; echo '${CLAIM}'`, job: BY_TASKS },
];

async function measure({ name, program, run, agent, job }: Subject) {
  const files = Array.from({ length: FILES }, (_, at) => [`src/${at % 10}/${at}.js`, `export default ${at};\n`]);
  const place = withStandIn(newPlace({ ...Object.fromEntries(files), "count.txt": "0\n" }), agent);
  provide(place, program);
  sh(place, "echo 0 > ~/turn");
  const { cpuMs } = await timed(() => run(place, job));
  const commits = Number(sh(place, "git rev-list --count HEAD -- count.txt")) - 1;
  if (commits !== TURNS) throw new Error(`${name} made ${commits} commits in ${TURNS} turns.`);
  const ranAt = (turn: number) => statSync(join(place.home, `mark-${turn}`)).mtimeMs;
  return { ms: (ranAt(TURNS) - ranAt(1)) / (TURNS - 1), cpuMs: cpuMs / TURNS };
}

export default async function overhead(): Promise<Report> {
  const results = await inRounds(ROUNDS, SUBJECTS, measure);
  const figure = (at: number, key: "ms" | "cpuMs") => median(results[at]?.map((result) => result[key]) ?? []);
  return {
    title: "Overhead per turn",
    rows: [
      ["Driver", "Does in each turn", "ms a turn", "CPU ms a turn, with start-up"],
      ...SUBJECTS.map(({ name, does }, at) => [name, does, figure(at, "ms").toFixed(1), figure(at, "cpuMs")]),
    ],
    targets: [atMost("At most 3 times the bare loop", 3, figure(0, "ms"), figure(1, "ms"))],
  };
}
