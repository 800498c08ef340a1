import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLAIM, PASS, scripted } from "../support/agent.ts";
import { GOAL, project } from "../support/goal.ts";

/** Runs a goal as `nohup` does, with its output going to a file in the workspace. */
function runLogged(p, ...flags) {
  const args = [process.execPath, GOAL, "run", "Make it", "--check", "test -f done", ...flags];
  return spawnSync("sh", ["-c", '"$@" > nohup.out 2>&1', "sh", ...args], { cwd: p.dir, env: p.env }).status;
}

test("Goalpost's own log in the workspace is not the agent's progress", async () => {
  const p = project();
  runLogged(p, "--max-turns", "6", ...scripted("echo Thinking").flags);
  expect(await p.status()).toMatchObject({ reason: "stalled", turns: 3 });
});

test("that log is not put back after a review", () => {
  const p = project();
  const flags = [...scripted(`touch done; ${CLAIM}`).flags, "--reviewer-cmd", scripted(PASS).command];
  expect(runLogged(p, ...flags)).toBe(0);
  expect(p.read("nohup.out")).toContain("is complete");
});
