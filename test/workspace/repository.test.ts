import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/goal/errors.ts";
import { git, initRepo, writeFiles } from "../support/scratch.ts";
import { project } from "./support.ts";

test("there is none outside git, nor in one that was made after the start", async () => {
  const p = project({ a: "1" }, { repo: false });
  expect(await p.repository()).toBeNull();
  initRepo(p.dir);
  expect(await p.repository()).toBeNull();
});

test("nothing that was planted after the start is run, even after reopening", async () => {
  const p = project({ a: "1" });
  await Promise.all([p.repository(), p.workspace()]);
  const planted = join(p.top, "planted");
  writeFiles(p.top, { planted: `#!/bin/sh\necho "$0 $*" >> ${p.top}/ran\n` });
  p.sh(`chmod +x ${planted}; mkdir -p bin .git/hooks; cp ${planted} bin/git
    for key in core.fsmonitor gpg.program filter.x.clean filter.x.smudge diff.external diff.x.textconv core.pager; do
      git config $key ${planted}; git config --global $key ${planted}
    done
    git config commit.gpgsign true; git config log.showSignature true
    echo '* filter=x diff=x' | tee .gitattributes > .git/info/attributes
    for hook in pre-commit post-commit post-checkout reference-transaction post-index-change; do cp ${planted} .git/hooks/$hook; done
    echo 2 > a`);
  const env = { ...p.env, PATH: `${p.dir}/bin:bin:${p.env.PATH}` };
  const [repository, workspace] = await Promise.all([p.repository({ env }), p.workspace({ env })]);
  const start = await repository.head();
  await repository.uncommitted();
  expect((await repository.commit(["a", ".gitattributes"], "X")).kind).toBe("committed");
  await repository.history(2);
  await repository.addWorktree(join(p.top, "twin"), "twin");
  await repository.removeWorktree(join(p.top, "twin"), "twin");
  await repository.switchTo("other");
  await repository.rewind(start);
  await (await workspace.copy(await workspace.snapshot())).remove();
  expect(readdirSync(p.top)).not.toContain("ran");
});

test("rewind takes back commits, and keeps the files and the user's staged work", async () => {
  const p = project({ a: "1", mine: "1" });
  const repository = await p.repository();
  const start = await repository.head();
  p.sh("echo 2 > mine; git add mine; echo 2 > a; touch plan; git add plan; git commit -qm Plan a plan; git gc -q");
  await repository.rewind(start);
  expect(await repository.head()).toBe(start);
  expect(p.git("status", "--short")).toBe(" M a\nM  mine\n?? plan");
});

describe("branches", () => {
  test("switching carries uncommitted work along, and refuses to overwrite it", async () => {
    const p = project({ a: "1", b: "1" });
    const repository = await p.repository();
    p.write({ b: "mine" });
    await repository.switchTo("feature/x");
    p.write({ a: "2" });
    await repository.commit(["a"], "Two");
    p.write({ a: "mine" });
    await expect(repository.switchTo("main")).rejects.toThrow(InputError);
    expect([await repository.branch(), p.text("a"), p.text("b")]).toEqual(["feature/x", "mine", "mine"]);
    p.git("switch", "-q", "--detach");
    expect(await repository.branch()).toBeNull();
  });

  test.each(["-f", "a..b", "", "HEAD", "a b"])("%j is no name", async (name) => {
    await expect((await project().repository()).switchTo(name)).rejects.toThrow(/not a valid name/);
  });
});

describe("a worktree", () => {
  test("is made, found again with its work, committed in and removed", async () => {
    const p = project({ "web/a": "1" });
    const repository = await p.repository({ dir: join(p.dir, "web") });
    const path = join(p.top, "lanes/one");
    const twin = await repository.addWorktree(path, "goal/one");
    expect(twin).toBe(join(path, "web"));
    writeFiles(twin, { a: "2" });
    expect(await repository.addWorktree(path, "goal/one")).toBe(twin);
    const inner = await p.repository({ dir: twin });
    await inner.commit(["a"], "Lane");
    expect([await inner.branch(), p.git("show", "goal/one:web/a"), git(twin, "status", "-s")]).toEqual([
      "goal/one",
      "2",
      "",
    ]);
    expect(inner.paths.readOnly).toEqual(expect.arrayContaining([join(p.dir, ".git/hooks"), join(path, ".git")]));
    await expect(repository.switchTo("goal/one")).rejects.toThrow(InputError);

    rmSync(path, { recursive: true });
    await repository.addWorktree(path, "goal/one");
    expect(p.sh("cat a", twin)).toBe("2");

    p.git("pack-refs", "--all");
    await repository.removeWorktree(path, "goal/one");
    await repository.removeWorktree(path, "goal/one");
    expect([existsSync(path), p.git("branch"), p.git("worktree", "list").split("\n").length]).toEqual([
      false,
      "* main",
      1,
    ]);
  });

  test("never takes or removes a folder that is not one", async () => {
    const p = project({ "src/a": "1" });
    const repository = await p.repository();
    await expect(repository.addWorktree(join(p.dir, "src"), "x")).rejects.toThrow(/not empty/);
    await expect(repository.removeWorktree(p.dir, "x")).rejects.toThrow(/not a worktree/);
    expect(p.text("src/a")).toBe("1");
  });
});
