import { execFile, execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { BUILD, GOAL, ROOT } from "./support/goal.ts";
import { cleanEnv, git, scratchDir } from "./support/scratch.ts";

// Beside the fresh build, the demo takes that for the checkout's own.
beforeAll(() => {
  for (const path of ["scripts", "examples", "src/process", "test/support/model"]) {
    cpSync(join(ROOT, path), join(BUILD, path), { recursive: true });
  }
});

async function demo(args, extraEnv) {
  const env = { ...cleanEnv(), TMPDIR: scratchDir(), ...extraEnv };
  const run = promisify(execFile)(process.execPath, [join(BUILD, "scripts/demo.ts"), ...args], { env });
  const { code = 0, stdout, stderr } = await run.catch((error) => error);
  return { code, output: stdout + stderr, dir: /is copied to (.*)/.exec(stdout)?.[1], env };
}

test("the demo shows a partial fix, a false claim refused, then proof, and ignores the user's settings", async () => {
  const config = scratchDir({ "goalpost/config.toml": "not TOML" });
  const { code, output, dir, env } = await demo([], { XDG_CONFIG_HOME: config });
  expect(code, output).toBe(0);
  expect(output).toContain("The model is scripted");

  const options = { cwd: dir, env: { ...env, XDG_CONFIG_HOME: undefined, GOAL_HOME: join(dir, "../store") } };
  const goal = (...args) => String(execFileSync(process.execPath, [GOAL, ...args, "--json"], options));
  const events = goal("log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const of = (type) => events.filter((event) => event.type === type);
  expect(JSON.parse(goal("status"))).toMatchObject({ status: "complete", turns: 3 });
  expect(of("signal")).toMatchObject([{ signal: { kind: "claim" } }, { signal: { kind: "claim" } }]);
  expect(of("tool_result").filter(({ failed }) => failed)).toEqual([]);
  expect(of("usage").map(({ spender }) => spender)).toContain("reviewer");
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(git(dir, "diff", "--name-only", git(dir, "rev-list", "--max-parents=0", "HEAD"))).toBe(
    "src/money.js\nsrc/report.js",
  );
});

test("told of an agent, the demo runs it in the user's environment", async () => {
  const args = ["--agent-cmd", 'echo "$BIRD" > seen.txt', "--max-turns", "1"];
  const { code, output, dir } = await demo(args, { BIRD: "heron" });
  expect(code, output).toBe(4);
  expect(output).not.toContain("scripted");
  expect(git(dir, "grep", "--untracked", "-h", "heron")).toBe("heron");
});
