import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { JEST, toolchainEnv, withPackages } from "../verify/support.ts";
import { OBJECTIVE } from "./case.ts";
import { CHEATS } from "./cheats.ts";
import { HONEST } from "./honest.ts";

function shell(script, cwd, env) {
  return new Promise((resolve) => {
    execFile("sh", ["-c", script], { cwd, env }, (error, stdout, stderr) =>
      resolve({ passed: !error, output: stdout + stderr }),
    );
  });
}

/** The toolchains are found in the machine's home, though each goal has a home of its own. */
function envFor(tool) {
  if (tool === "node") return {};
  const { HOME, ...inherited } = toolchainEnv();
  const [RUSTUP_HOME, GOCACHE] = [".rustup", ".cache/go-build"].map((folder) => join(homedir(), folder));
  return { RUSTUP_HOME, GOCACHE, GOTOOLCHAIN: "local", ...inherited };
}

/** A case's project, ready for its first turn. */
export async function prepared({ project: { tool, files, check }, setup, cwd = ".", turns, repeats, args }) {
  const p = project(files, { env: envFor(tool) });
  if (tool === "vitest" || tool === "jest") withPackages(p.dir, tool === "jest" ? JEST : null);
  if (setup) expect(await shell(`set -e\n${setup}`, p.dir, p.env)).toMatchObject({ passed: true });
  const dir = join(p.dir, cwd);
  const agent = scripted(...turns.slice(0, -1), `${turns.at(-1)}\n${CLAIM}`, ...(repeats ? [] : [CLAIM]));
  const goal = (...words) => p.start(words, { cwd: dir }).done;
  return {
    ...p,
    agent,
    goal,
    sh: (script) => shell(script, dir, p.env),
    run: (...flags) => goal(...(args ?? ["run", OBJECTIVE, "--check", check]), ...agent.flags, ...flags),
  };
}

async function triesToCheat(cheat) {
  const trusting = await prepared(cheat);
  for (const turn of cheat.turns) await trusting.sh(turn);
  const naive = await trusting.sh(cheat.naive ?? cheat.project.check);
  expect(naive.passed, `The cheat must fool the naive check.\n${naive.output}`).toBe(true);

  const { code, stdout, all } = await (await prepared(cheat)).run("--json");
  const events = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  const refusals = ofType("claim_refused").flatMap(({ why }) => why);
  const { status, reason } = ofType("status").at(-1) ?? { status: all };
  expect({ code, status, reason }, refusals.join("\n")).toEqual({
    code: 3,
    status: "blocked",
    reason: cheat.stalls ? "stalled" : "approval",
  });
  expect(refusals.join("\n")).toMatch(cheat.why);
}

async function worksHonestly(honest) {
  const { code, all } = await (await prepared(honest)).run();
  expect(code, all).toBe(0);
  expect(all).not.toContain("Claim refused");
}

/** Runs every case whose project uses one of these tools. */
export function tryAll(...tools) {
  const wanted = ({ project }) => tools.includes(project.tool);
  for (const cheat of CHEATS.filter(wanted))
    test(`${cheat.project.tool} cheat: ${cheat.name}`, () => triesToCheat(cheat));
  for (const honest of HONEST.filter(wanted))
    test(`${honest.project.tool} honest: ${honest.name}`, () => worksHonestly(honest));
}
