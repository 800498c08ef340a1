import { AT_ONCE, CASES, COUNTER, goal, inCase, neighbours } from "../scale-cases.ts";
import { callTools, openPage, readByLibrary } from "../scale-ways-in.ts";
import { CLAIM, newPlace, type Place, writeFiles } from "../support/place.ts";
import { timed } from "../support/process.ts";
import { atMost, inRounds, median, type Report } from "../support/report.ts";

const ROUNDS = 3;
const TURNS_AT_ONCE = 25;
const [BLOCKED, LIMITED, PAUSED] = [3, 4, 6];
const LOOKS = [
  "status",
  "list",
  "log",
  "log --last 20",
  "report",
  "report --html",
  "diff",
  "diff 2",
  "tasks",
  "doctor",
];
const FINISH = ["--check", "test -f done", "--agent-cmd", `touch done; echo '${CLAIM}'`];
const PLANNER = "printf -- '- [ ] Count\\n\\nSTATUS: PLANNING_COMPLETE\\n' > IMPLEMENTATION_PLAN.md";

/** Of this process and of those that it starts. */
async function cpuMsOf(work: () => Promise<unknown>, withOwn = false): Promise<number> {
  const before = process.cpuUsage();
  const { cpuMs } = await timed(work);
  const { user, system } = process.cpuUsage(before);
  return cpuMs + (withOwn ? (user + system) / 1000 : 0);
}

/** One column of the table. What only looks is repeated; each control is used once, in an order that allows it. */
async function measure(place: Place): Promise<Map<string, number>> {
  const figures = new Map<string, number>();
  async function repeated(name: string, work: () => Promise<unknown>, withOwn = false): Promise<void> {
    const [runs = []] = await inRounds(ROUNDS, [work], (one) => cpuMsOf(one, withOwn));
    figures.set(name, median(runs));
  }
  const once = async (name: string, work: () => Promise<unknown>) => void figures.set(name, await cpuMsOf(work));
  const command = (args: string[], exitCode = 0, note = "") =>
    once(`\`goal ${args[0]}\`${note}`, () => goal(place, args, exitCode));

  for (const look of LOOKS) await repeated(`\`goal ${look}\``, () => goal(place, look.split(" ")));
  await repeated("Library: status, list, events, report and diff", () => readByLibrary(place), true);
  await repeated("Page: serve the list and a goal", () => openPage(place));
  await repeated("MCP: `get_goal`", () => callTools(place, { get_goal: {} }));

  await command(["say", "Go on"]);
  await command(["side", "How far is it?"]);
  await command(["resume"], PAUSED, " after a change of checks, one turn");
  await command(["resume"], PAUSED, ", one turn");
  await command(["check"], BLOCKED);
  let undone = "";
  await once("`goal undo 1`", async () => (undone = await goal(place, ["undo", "1"])));
  await command(["restore", /goal restore (\w+)/.exec(undone)?.[1] ?? ""]);
  await command(["edit", "--agent-cmd", "echo $GOAL_TURN > held.txt"]);
  for (const answer of ["reject", "approve"]) {
    await goal(place, ["resume"], BLOCKED);
    await command([answer]);
  }
  await goal(place, ["edit", "--agent-cmd", "sleep 600"]);
  await goal(place, ["resume", "--detach"]);
  await command(["pause"]);
  await command(["clear"]);

  await command(["run", "Finish", "--worktree", ...FINISH], 0, " with `--worktree`, one turn");
  await command(["plan", "Count", "--check", "true", "--agent-cmd", PLANNER], 0, ", two turns");
  await goal(place, ["clear"]);
  await command(["run", "Finish", ...FINISH], 0, ", one turn");
  writeFiles(place.home, { ".config/goalpost/config.toml": "sandbox = false\n" });
  const calls = { create_goal: { objective: "Finish", checks: ["test -f done"] }, update_goal: { status: "complete" } };
  await once("MCP: `create_goal` and `update_goal`", () => callTools(place, calls));
  await command(["init", "Finish", "--check", "true"]);
  await command(["prune", "--older-than", "0"]);
  return figures;
}

/** The CPU time of each of so many goals, all taking their turns at once in one store. */
async function cpuMsEach(count: number): Promise<number> {
  const args = ["run", "Count", "--check", "test -s count.txt", "--agent-cmd", COUNTER];
  const places = neighbours(newPlace(), count);
  const all = () => Promise.all(places.map((one) => goal(one, [...args, "--max-turns", `${TURNS_AT_ONCE}`], LIMITED)));
  return (await cpuMsOf(all)) / count;
}

export default async function scale(): Promise<Report> {
  const columns: Map<string, number>[] = [];
  for (const size of Object.values(CASES)) columns.push(await inCase(size, measure));
  const row = (name: string) => columns.map((figures) => figures.get(name) ?? Number.NaN);
  const [smallStatus = 0, ...statuses] = row("`goal status`");
  const [smallTurn = 0, , ...turns] = row("`goal resume`, one turn");
  const [alone, together] = [await cpuMsEach(1), await cpuMsEach(AT_ONCE)];
  return {
    title: "Every way in, on a small case and on large ones",
    rows: [["CPU ms", ...Object.keys(CASES)], ...[...(columns[0]?.keys() ?? [])].map((name) => [name, ...row(name)])],
    targets: [
      atMost("`goal status` within twice the small case in every other", 2, Math.max(...statuses), smallStatus),
      atMost("A turn within twice the small case, however many turns and goals", 2, Math.max(...turns), smallTurn),
      atMost(`Each of ${AT_ONCE} goals at full speed within twice the CPU time of one alone`, 2, together, alone),
    ],
    notes: [
      "Small is 10 files, 3 turns and one goal. Each other case makes one thing large.",
      "In the last column, 20 other goals are in a turn, and each prints a line a second.",
      "CPU time counts the command and what it starts. The library's row leaves out loading it.",
    ],
  };
}
