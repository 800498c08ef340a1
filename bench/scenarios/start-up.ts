import { spawnSync } from "node:child_process";
import { GOAL, withCommand } from "../peers/goalpost.ts";
import { provide } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { ralphy } from "../peers/ralphy.ts";
import { CLAIM, newPlace, withStandIn } from "../support/place.ts";
import { timed } from "../support/process.ts";
import { atMost, inRounds, median, type Report } from "../support/report.ts";

const ROUNDS = 31;

const COMMANDS = Object.entries({
  "`node -e 0`": [process.execPath, "-e", "0"],
  "`goal status`": [...GOAL, "status"],
  "`goal --help`": [...GOAL, "--help"],
  "The Stop hook, in a conversation with no goal": [...GOAL, "hook", "claude", "stop"],
  "`ralphy --help`": ["ralphy", "--help"],
  "`ralph-tui --help`": ["ralph-tui", "--help"],
});

export default async function startUp(): Promise<Report> {
  const place = withStandIn(provide(newPlace(), ralphy.program, ralphTui.program), `touch done; echo '${CLAIM}'`);
  await withCommand.run(place, { objective: "Make the file done", check: "test -f done" });
  const options = { cwd: place.dir, env: place.env, input: JSON.stringify({ session_id: "one", cwd: place.dir }) };
  const results = await inRounds(ROUNDS, COMMANDS, ([name, [program = "", ...args]]) =>
    timed(() => {
      const { status, stderr } = spawnSync(program, args, options);
      if (status !== 0) throw new Error(`${name} failed: ${stderr}`);
    }),
  );
  const times = results.map((runs) => median(runs.map(({ ms }) => ms)));
  const cpu = results.map((runs) => runs.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / ROUNDS);
  const [node = 0, status = 0, help = 0] = times;
  return {
    title: "Start-up",
    rows: [["Command", "ms", "CPU ms"], ...COMMANDS.map(([name], at) => [name, times[at] ?? 0, cpu[at] ?? 0])],
    targets: [
      atMost("`goal status` at most twice `node -e 0`", 2, status, node),
      atMost("`goal --help` at most twice `node -e 0`", 2, help, node),
    ],
  };
}
