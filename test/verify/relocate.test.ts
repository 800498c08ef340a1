import { join } from "node:path";
import { expect, test } from "vitest";
import { relocated } from "../../src/verify/relocate.ts";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { scratchDir } from "../support/scratch.ts";

test.each([
  ["cd TOP/app && make", "cd 'TOP/my trees/app' && make"],
  ['cat "TOP/app/a b"', 'cat "TOP/my trees/app/a b"'],
  ["sh ../holdout/run.sh", "sh TOP/holdout/run.sh"],
  ["sh '../holdout/run.sh' ../holdout/*.sh", "sh TOP'/holdout/run.sh' TOP/holdout/*.sh"],
  ["cat TOP/app-old/a /mnt/TOP/app", null],
  ["TOP/app/.venv/bin/python -m pytest", null],
  ["cat ../shared/a", null],
  ["cd test && sh ../run.sh", null],
])("in a worktree, %s", (command, wanted) => {
  const files = ["app/run.sh", "holdout/run.sh", "shared/a", "my trees/app/run.sh", "my trees/shared/a"];
  const top = scratchDir(Object.fromEntries(files.map((path) => [path, ""])));
  const placed = (text) => text.replaceAll("TOP", top);
  expect(relocated(placed(command), join(top, "app"), join(top, "my trees/app"))).toBe(placed(wanted ?? command));
});

test("a check that names the folder judges the worktree's files, not the user's", async () => {
  const p = project({ good: "" });
  const flags = ["--check", `test -f ${p.dir}/good`, "--worktree", "--max-turns", "1"];
  expect((await p.goal("run", "Tidy", ...flags, ...scripted(`rm good; ${CLAIM}`).flags)).code).toBe(4);
});

test("a hidden check beside the folder is found from a worktree", async () => {
  const holdout = scratchDir({ "run.sh": "test -f done" });
  const check = `{ name: holdout, run: sh ../${holdout.split("/").at(-1)}/run.sh, hidden: true }`;
  const p = project({ "GOAL.md": `---\nchecks: [${check}]\n---\nMake it` });
  const { code, all } = await p.goal("follow", "GOAL.md", "--worktree", ...scripted(`touch done; ${CLAIM}`).flags);
  expect(code, all).toBe(0);
});
