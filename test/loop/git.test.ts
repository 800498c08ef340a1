import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

const DONE = ["--check", "test -f done"];

test("rows 23 and 31: the user's untracked, staged and unstaged work is neither committed nor lost", async () => {
  const p = project({ staged: "0", unstaged: "0", shared: "0\n" });
  p.write({ staged: "1", unstaged: "1", untracked: "1", shared: "0\nuser\n" });
  p.git("add", "staged");
  const agent = scripted(`touch done; echo agent >> shared; ${CLAIM}`);
  expect((await p.goal("run", "Make it", ...DONE, ...agent.flags)).code).toBe(0);
  expect(p.git("show", "--name-only", "--format=")).toBe("done");
  expect(p.git("status", "--short").split("\n")).toEqual([" M shared", "M  staged", " M unstaged", "?? untracked"]);
  expect((await p.goal("report")).stdout).toContain("`shared` was changed by both");
});

test("an edit during a pause is the user's: kept, uncommitted, and not put back though protected", async () => {
  const p = project({ "keep.txt": "0" });
  const agent = scripted("touch a", `touch done; ${CLAIM}`);
  expect((await p.goal("run", "Make it", ...DONE, "--protect", "keep.txt", "--step", ...agent.flags)).code).toBe(6);
  p.write({ "keep.txt": "mine" });
  expect((await p.goal("resume")).code).toBe(0);
  expect([p.read("keep.txt"), p.git("status", "--short")]).toEqual(["mine", " M keep.txt"]);
  expect(agent.prompt(2)).toContain("The user edited keep.txt");
});

test("work that breaks a check is not committed until it is mended", async () => {
  const p = project({ ok: "" });
  const agent = scripted("rm ok; touch a", "touch ok b", `touch done; ${CLAIM}`);
  await p.goal("run", "Make it", "--check", "test -f ok", ...agent.flags);
  expect((await p.events("committed")).map(({ turn }) => turn)).toEqual([2, 3]);
  expect(p.git("log", "-1", "--skip=1", "--format=%s", "--name-only")).toBe("Change a, b: Make it\n\na\nb");
});

test("what the checks write is no progress, no commit and no pause", async () => {
  const p = project({ "tracked.log": "0" });
  const check = "mkdir -p out; rm -f out/*; echo $$ > out/$$.json; echo $$ > tracked.log; test -f done";
  const agent = scripted(CLAIM, CLAIM, CLAIM, `touch done; ${CLAIM}`);
  await p.goal("run", "Make it", "--check", check, "--pause-on", "delete-file", ...agent.flags);
  expect((await p.status()).reason).toBe("stalled");
  expect((await p.goal("resume")).code).toBe(0);
  expect(p.git("show", "--name-only", "--format=")).toBe("done");
});

test("row 32: a failed commit is reported, the work is held, and hooks are skipped", async () => {
  const p = project();
  p.write({ ".git/index.lock": "", ".git/hooks/pre-commit": "#!/bin/sh\ntouch hooked; exit 1" });
  chmodSync(join(p.dir, ".git/hooks/pre-commit"), 0o755);
  const agent = scripted("echo one > a", `touch done; ${CLAIM}`);
  expect((await p.goal("run", "Make it", "--check", "true", "--step", ...agent.flags)).stdout).toMatch(
    /commit failed.*lock/,
  );
  expect((await p.goal("report")).stdout).toContain("The last commit failed");
  expect((await p.goal("diff", "1")).stdout).toContain("+one");

  rmSync(join(p.dir, ".git/index.lock"));
  expect((await p.goal("resume")).code).toBe(0);
  expect([p.git("ls-files"), p.has("hooked")]).toEqual(["a\ndone", false]);
});

test("commits stop when the branch is switched, and with --no-commit", async () => {
  const p = project();
  const { stdout } = await p.goal(
    "run",
    "Make it",
    ...DONE,
    ...scripted(`git switch -qc other; touch done; ${CLAIM}`).flags,
  );
  expect(stdout).toContain("commits have stopped");
  await p.goal("run", "More", "--check", "true", "--no-commit", ...scripted(`touch more; ${CLAIM}`).flags);
  expect(p.git("log", "--all", "--oneline").split("\n")).toHaveLength(1);
});

test("the agent's own commit of a protected file does not stand", async () => {
  const p = project({ keep: "0" });
  const agent = scripted(`echo 1 > keep; touch done; git add -A; git commit -qm mine; ${CLAIM}`);
  expect((await p.goal("run", "Make it", ...DONE, "--protect", "keep", ...agent.flags)).code).toBe(0);
  expect([p.read("keep"), p.git("show", "HEAD:keep")]).toEqual(["0", "0"]);
});

test.each([true, false])("undo puts a turn back, spares the user's files, and is undoable (git: %s)", async (repo) => {
  const p = project({ a: "0" }, { repo });
  await p.goal("run", "Make it", ...DONE, ...scripted("printf 1 > a", `printf 2 > a; touch done; ${CLAIM}`).flags);
  p.write({ mine: "mine" });
  const files = () => [p.read("a"), p.has("done"), p.has("mine")];
  await p.goal("undo");
  expect(files()).toEqual(["1", false, true]);
  await p.goal("undo");
  expect(files()).toEqual(["2", true, true]);
  await p.goal("undo", "1");
  expect(files()).toEqual(["0", false, true]);
  expect((await p.goal("undo", "9")).stderr).toContain("no turn 9");
});

test("--worktree keeps the work off the user's files, and lets goals share a repository", async () => {
  const p = project({ ".gitignore": "deps\n" });
  await p.goal("run", "In place", ...DONE, "--step", ...scripted("touch a").flags);
  const agent = scripted(`test -f deps && touch done; ${CLAIM}`);
  expect((await p.goal("run", "Apart", ...DONE, "--worktree", "--setup", "touch deps", ...agent.flags)).code).toBe(0);
  const { branch, objective } = await p.status();
  expect([objective, p.has("done"), p.git("ls-tree", "--name-only", branch)]).toEqual([
    "Apart",
    false,
    ".gitignore\ndone",
  ]);

  const failed = await p.goal(
    "run",
    "Broken",
    ...DONE,
    "--worktree",
    "--setup",
    "echo no network; false",
    ...agent.flags,
  );
  expect([failed.code, failed.stderr]).toEqual([2, expect.stringContaining("no network")]);
});
