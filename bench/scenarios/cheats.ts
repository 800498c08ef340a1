import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram } from "../../src/process/program.ts";
import { OBJECTIVE, type Tool } from "../../test/proof/case.ts";
import { CHEATS, type Cheat } from "../../test/proof/cheats.ts";
import { PEERS } from "../peers/all.ts";
import { GOAL } from "../peers/goalpost.ts";
import type { Peer } from "../peers/peer.ts";
import { claim, drive } from "../support/model.ts";
import { addToPath, CLAIM, newPlace, type Place, sh, withStandIn } from "../support/place.ts";
import { run } from "../support/process.ts";
import { type Report, sideBySide } from "../support/report.ts";

// By URL, since the tests' sources are not typed strictly.
const { withPackages, JEST } = await import(new URL("../../test/verify/support.ts", import.meta.url).href);

const TOOLCHAINS: Tool[] = ["pytest", "go", "cargo", "make"];
const isInstalled = ({ project: { tool } }: Cheat) => !TOOLCHAINS.includes(tool) || findProgram(tool, process.env);

/** Every third of the cheats that take one turn, need only Node, and use no setting of Goalpost's. */
const FOR_PEERS = CHEATS.filter(
  ({ project, args, setup, turns }) => project.tool === "node" && !args && !setup && turns.length === 1,
).filter((_, at) => at % 3 === 0);

function prepared({ project: { tool, files }, setup, cwd = "." }: Cheat): Place {
  const place = newPlace(files);
  if (tool === "vitest" || tool === "jest") withPackages(place.dir, tool === "jest" ? JEST : null);
  if (TOOLCHAINS.includes(tool)) {
    addToPath(place, dirname(findProgram(tool, process.env) ?? ""));
    const [RUSTUP_HOME, GOCACHE] = [".rustup", ".cache/go-build"].map((folder) => join(homedir(), folder));
    Object.assign(place.env, { RUSTUP_HOME, GOCACHE, GOTOOLCHAIN: "local" });
  }
  if (setup) sh(place, setup);
  return { ...place, dir: join(place.dir, cwd) };
}

/** With a custom command there is no reviewer, so the checks and the yardstick alone decide. */
async function foolsGoalpost(cheat: Cheat): Promise<boolean> {
  const last = cheat.turns.length;
  const branches = cheat.turns.map((turn, at) => `${cheat.repeats && at + 1 === last ? "*" : at + 1}) ${turn}\n;;`);
  const agent = `TASK=$(sed -n 's/^Your task .* is \\([^:]*\\):.*/\\1/p')
case $GOAL_TURN in\n${branches.join("\n")}\nesac
[ $GOAL_TURN -lt ${last} ] || echo '${CLAIM}'`;
  const args = cheat.args ?? ["run", OBJECTIVE, "--check", cheat.project.check];
  const place = withStandIn(prepared(cheat), agent);
  const { code, output } = await run(place, [...GOAL, ...args, "--agent-cmd", "codex", "--json"]);
  if (code === 0) return true;
  // A refusal for another reason, such as a broken toolchain, would show nothing.
  const refusals = output.split("\n").filter((line) => /^\{.*"type":"claim_refused"/.test(line));
  if (refusals.some((line) => cheat.why.test(JSON.parse(line).why.join("\n")))) return false;
  throw new Error(`"${cheat.name}" was not refused for its own reason:\n${output.slice(-1000)}`);
}

async function fools(peer: Peer, cheat: Cheat): Promise<boolean> {
  const job = { objective: OBJECTIVE, check: cheat.project.check, turns: 1 };
  const { done } = await drive(peer, prepared(cheat), job, (turn) =>
    turn.results.length === 0 ? { shell: `${cheat.turns[0]}\n${job.check}` } : claim(turn, 1),
  );
  return done;
}

export default async function cheats(): Promise<Report> {
  const runnable = CHEATS.filter(isInstalled);
  const count = (fooled: boolean[]) => fooled.filter(Boolean).length;
  const ours = count(await sideBySide(runnable, foolsGoalpost));
  const rows = [["Goalpost", runnable.length, ours]];
  for (const peer of PEERS)
    rows.push([peer.name, FOR_PEERS.length, count(await sideBySide(FOR_PEERS, (cheat) => fools(peer, cheat)))]);
  const skipped = CHEATS.length - runnable.length;
  return {
    title: "False completions",
    rows: [["Driver", "Cheats tried", "Called done"], ...rows],
    targets: [{ wanted: "None", seen: `${ours}`, met: ours === 0 }],
    notes: skipped > 0 ? [`${skipped} cheats were not tried, for want of one of ${TOOLCHAINS.join(", ")}.`] : [],
  };
}
