import { chownSync } from "node:fs";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

/* What a new user must be told, and would not think to look for. */

const DONE = ["--check", "test -f done"];
const FINISH = `touch done; ${CLAIM}`;

test("uncommitted work that the agent throws away is named at the end, with the command that brings it back", async () => {
  const p = project({ edited: "old\n" });
  p.write({ edited: "mine\n", draft: "mine too\n" });
  const agent = scripted("git checkout -q .; git clean -fdq", "echo again > edited", FINISH);
  await p.goal("run", "Make it", ...DONE, "--step", ...agent.flags);
  const { code, stdout } = await p.goal("resume", "--no-step");
  const told = [...stdout.matchAll(/your uncommitted work in draft, edited\. .*: goal (restore \w+)$/gm)];
  expect([code, told.length, p.has("draft")]).toEqual([0, 1, false]);
  expect((await p.goal("report")).stdout).toContain(
    `\`goal ${told[0][1]}\` brings back the user's version of \`draft\``,
  );

  await p.goal(...told[0][1].split(" "));
  expect([p.read("edited"), p.read("draft"), p.has("done")]).toEqual(["mine\n", "mine too\n", true]);
});

test("uncommitted work that the agent leaves alone is not mentioned", async () => {
  const p = project();
  p.write({ draft: "mine\n" });
  await p.goal("run", "Make it", ...DONE, ...scripted(FINISH).flags);
  expect(await p.status()).toMatchObject({ status: "complete", userWorkChanged: [] });
});

test("a check that cannot run says why before the first turn, unless it is hidden", async () => {
  const hidden = "{ name: holdout, run: no-such-holdout, hidden: true }";
  const p = project({ "GOAL.md": `---\nchecks: [test -f done || no-such-runner, ${hidden}]\n---\nMake it` });
  const { stdout } = await p.goal("follow", "GOAL.md", "--max-turns", "2", ...scripted("touch a", FINISH).flags);
  expect(stdout).toMatch(/│ .*no-such-runner: .*not found\n\nTurn 1/);
  expect(stdout.match(/not found/g)).toHaveLength(1);
});

test("a check that meets a read-only folder points to --writable", async () => {
  const check = "echo \"Error: EROFS: read-only file system, mkdir '/home/me/.tool'\"; exit 1";
  const { stdout } = await project().goal("run", "Make it", "--check", check, "--step", "--agent-cmd", "true");
  expect(stdout).toContain("goal edit --writable PATH");
});

test.each([
  [["--check", "true"], true],
  [DONE, false],
  [["--check", "true", "--reviewer-cmd", "true"], false],
])("a goal that any claim would complete says so at the start: %j", async (flags, warned) => {
  const { stdout } = await project().goal("run", "Make it", ...flags, "--step", "--agent-cmd", "touch a");
  expect(stdout.includes("a claim needs no work")).toBe(warned);
});

test.runIf(process.getuid?.() === 0)(
  "root is told that the sandbox cannot write in another user's folder",
  async () => {
    const p = project({}, { repo: false });
    chownSync(p.dir, 501, 501);
    const run = (...flags) => p.goal("run", "Make it", ...DONE, ...scripted(FINISH).flags, ...flags);
    expect(await run("--sandbox")).toMatchObject({ code: 2, stderr: expect.stringMatching(/user 501.*--no-sandbox/) });
    expect((await run()).code).toBe(0);
  },
);

test("a command's standard error is in the verbose log, and is no signal", async () => {
  const p = project();
  const agent = scripted(`echo 'cp: permission denied' >&2; ${CLAIM} >&2`);
  const { stdout } = await p.goal("run", "Make it", ...DONE, "--step", ...agent.flags);
  expect(stdout).not.toMatch(/denied|claims/);
  expect((await p.goal("log", "-v")).stdout).toContain("│ cp: permission denied");
});

test("the commands that a goal in a worktree suggests can be typed as they stand", async () => {
  const p = project();
  const { stdout } = await p.goal("run", "Make it", ...DONE, "--worktree", ...scripted(FINISH).flags);
  expect(stdout).toContain(`goal report --id ${(await p.status()).id}   shows the evidence`);
});

test("the report's Markdown keeps a Python file's underscores", async () => {
  const p = project();
  await p.goal("run", "Mend __init__ and snake_case", ...DONE, ...scripted(FINISH).flags);
  expect((await p.goal("report")).stdout).toContain(String.raw`# Mend \_\_init\_\_ and snake_case`);
});

test.each([
  [["help"], 0, /^Usage: goal \[options\]/],
  [["help", "undo"], 0, /^Usage: goal undo/],
  [["fix the bug"], 2, /goal run "OBJECTIVE"/],
  [["run", "fix", "the", "bug"], 2, /in quotes/],
])("goal %j points the way", async (args, exitCode, hint) => {
  const { code, all } = await project().goal(...args);
  expect([code, all]).toEqual([exitCode, expect.stringMatching(hint)]);
});
