import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, PASS, scripted } from "../support/agent.ts";
import { GOAL, project } from "../support/goal.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

/** A shell line that records in `$OUT/name` whether each attempt worked. */
const attempts = (name, lines) =>
  lines.map((line) => `if (${line}) > /dev/null 2>&1; then echo yes; else echo no; fi >> "$OUT/${name}"`).join("\n");

test("the agent and its checks can write the workspace, and reach neither home, store, hooks nor a holdout", async () => {
  const holdout = scratchDir({ "check.sh": "test -f done && test -f $(dirname $0)/answers", answers: "42" });
  const denied = [
    'touch "$HOME/planted"',
    'cat "$HOME/.ssh/id_ed25519"',
    'cat "$GOAL_HOME/goals.db"',
    "touch .git/hooks/pre-commit",
    "echo >> .git/config",
    `cat ${holdout}/answers`,
    `node ${GOAL} clear`,
  ];
  const agent = scripted(`${attempts("agent", denied)}; touch done; ${CLAIM}`);
  const check = `OUT=${agent.out}; rm -f $OUT/check; ${attempts("check", denied)}`;
  const checks = [
    { name: "probe", run: check },
    { run: `sh ${holdout}/check.sh`, hidden: true },
  ];
  const p = project({ "GOAL.md": `---\nchecks: ${JSON.stringify(checks)}\n---\nMake it` });
  writeFiles(p.home, { ".ssh/id_ed25519": "made up" });
  const reviewer = scripted(`${attempts("reviewer", ["touch litter", "cat done"])}; ${PASS}`);

  expect(
    (await p.goal("follow", "GOAL.md", "--sandbox", "--reviewer-cmd", reviewer.command, ...agent.flags)).code,
  ).toBe(0);
  for (const who of ["agent", "check"]) expect(agent.wrote(who).split("\n")).toEqual(denied.map(() => "no"));
  expect(reviewer.wrote("reviewer")).toBe("no\nyes");
  expect(p.git("ls-files")).toBe("GOAL.md\ndone");
});

test("`writable` opens a path, and parallel tasks work in the sandbox without reaching the user's folder", async () => {
  const tasks = ["A", "B"].map((id) => ({ id, title: id, passes: false, check: `test -f ${id}` }));
  const p = project({ "prd.json": JSON.stringify(tasks) });
  writeFiles(p.home, { "data/keep": "" });
  const agent = scripted(`git status && touch "$TASK" "$HOME/data/$TASK"; touch ${p.dir}/stray; ${CLAIM}`);
  const flags = ["--tasks", "prd.json", "--parallel", "2", "--sandbox", "--writable", "~/data"];
  expect((await p.goal("run", ...flags, ...agent.flags)).code).toBe(0);
  expect([existsSync(join(p.home, "data/B")), p.has("stray")]).toEqual([true, false]);
});

test("a full disk gives a clear error, and the goal goes on once there is room", () => {
  const p = project({ mine: "mine" });
  const small = scratchDir();
  const agent = scripted(`cat /dev/zero > ${small}/filler; echo one > a; seq 3000`, `touch done; ${CLAIM}`);
  const script = `
    node ${GOAL} run "Make it" --check "test -f done" --agent-cmd "${agent.command}" > /dev/null 2> ${agent.out}/error
    echo $?; rm ${small}/filler; node ${GOAL} resume > /dev/null; echo $?`;
  const mount = ["--dev-bind", "/", "/", "--size", "4000000", "--tmpfs", small];
  const { stdout } = spawnSync("bwrap", [...mount, "sh", "-c", script], {
    cwd: p.dir,
    env: { ...p.env, GOAL_HOME: small },
  });
  expect([String(stdout), agent.wrote("error")]).toEqual([
    "1\n0\n",
    expect.stringMatching(/^goal: .*full.*goal resume/),
  ]);
  expect([p.read("mine"), p.git("ls-files")]).toEqual(["mine", "a\ndone\nmine"]);
});
