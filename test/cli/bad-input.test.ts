import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/process/program.ts";
import { scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { scratchDir } from "../support/scratch.ts";

const FILES = {
  "typo.md": "---\nchecks: [true]\nbugdet: { turns: 3 }\n---\nDo it",
  "empty.md": "---\nchecks: [make]\n---\n\n",
  "cycle.json": JSON.stringify([{ id: "A", title: "a", passes: false, dependsOn: ["A"] }]),
  "prose.md": "# Product\n\nIt shall be good.\n",
};

test.each([
  [["run", "  "], /objective is empty/],
  [["run"], /objective is empty/],
  [["follow", "empty.md"], /empty/],
  [["follow", "missing.md"], /missing\.md/],
  [["follow", "typo.md"], /typo\.md:3.*"budget"/],
  [["run", "typo.md"], /goal follow typo\.md/],
  [["run", "Do it", "--max-turn", "3"], /--max-turn'.*--max-turns/s],
  [["run", "Do it", "--max-turns", "banana"], /--max-turns.*banana/],
  [["run", "Do it", "--max-iterations=0"], /--max-iterations/],
  [["run", "Do it", "--max-time", "10"], /--max-time/],
  [["run", "Do it", "--context", "sprint"], /--context.*sprint/],
  [["run", "Do it", "--pause-on", "delete-files"], /--pause-on.*delete-file/],
  [["run", "Do", "it"], /too many arguments/],
  [["run", "Do it", "--max-tokens", "200k"], /reports no token usage/],
  [["run", "Do it", "--max-cost", "5"], /--max-cost cannot hold/],
  [["run", "Do it", "--parallel", "2"], /needs --tasks/],
  [["run", "Do it", "--protect", "../other"], /Cannot protect/],
  [["run", "--tasks", "cycle.json"], /cycle\.json/],
  [["run", "--tasks", "prose.md"], /goal plan/],
])("goal %j exits 2 before any agent starts", async (args, cause) => {
  const p = project(FILES);
  const agent = scripted("true");
  const { code, stderr } = await p.goal(...args, "--check", "true", ...agent.flags);
  expect([code, stderr, agent.calls()]).toEqual([2, expect.stringMatching(cause), 0]);
  expect((await p.goal("list", "--json")).stdout).toBe("[]\n");
});

test.each([
  [["run", "Do it", "--check", "true"], /No agent is installed/],
  [["run", "Do it", "--check", "true", "--agent", "codex"], /npm install -g @openai\/codex/],
  [["run", "Do it", "--check", "true", "--agent", "claud"], /"claude"/],
  [["run", "Do it", "--agent-cmd", "true"], /neither a check nor a reviewer/],
  [["stauts"], /status/],
  [["status"], /no goal/],
  [["resume", "--id", "nope"], /nope/],
])("goal %j on a bare machine exits 2", async (args, cause) => {
  const { code, stderr } = await project({}, { env: { PATH: onlyGit() } }).goal(...args);
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
});

test.runIf(process.platform === "linux")(
  "with no sandbox and no terminal, the refusal names both ways on",
  async () => {
    const p = project({}, { env: { PATH: onlyGit() } });
    const { code, stderr } = await p.goal("run", "Do it", "--check", "true", "--agent-cmd", "true", "--sandbox");
    expect([code, stderr]).toEqual([2, expect.stringMatching(/install bubblewrap.*--no-sandbox/)]);
  },
);

function onlyGit() {
  const folder = scratchDir();
  symlinkSync(findProgram("git", process.env), join(folder, "git"));
  return folder;
}
