import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { git, initRepo, writeFiles } from "../support/scratch.ts";
import { ODD_NAMES, project } from "./support.ts";

const committed = (p) => p.git("show", "--format=", "--name-only", "--no-renames", "-z").split("\0").filter(Boolean);

describe("a commit", () => {
  test("holds only the given paths, and the user's work stays as it was", async () => {
    const p = project({ mine: "1\n", work: "1", old: "1" });
    p.sh("echo 2 > mine; git add mine; echo 3 > mine; touch untracked; echo 2 > work; rm old; touch new");
    const repository = await p.repository();
    expect(await repository.uncommitted()).toEqual(["mine", "new", "old", "untracked", "work"]);
    const outcome = await repository.commit(["work", "old", "new"], "Do $(it)\n\n# Body");
    expect(outcome).toEqual({ kind: "committed", id: p.git("rev-parse", "HEAD") });
    expect(committed(p)).toEqual(["new", "old", "work"]);
    expect(p.git("log", "-1", "--format=%B")).toBe("Do $(it)\n\n# Body");
    expect(p.git("status", "--short")).toBe("MM mine\n?? untracked");
    expect(p.git("show", ":mine")).toBe("2");
    expect(await repository.commit(["work"], "Again")).toEqual({ kind: "nothing" });
    expect(await repository.history(5)).toEqual(["Do $(it)", "Start"]);
  });

  test("takes odd names, and files that became folders or links", async () => {
    const p = project({ a: "file", "b/c": "inner", "d/e": "inner" });
    p.write(Object.fromEntries(ODD_NAMES.map((name) => [name, name])));
    p.sh("rm -r a b d; mkdir a; touch a/z b; ln -s a d");
    const outcome = await (await p.repository()).commit([...ODD_NAMES, "a", "a/z", "b", "b/c", "d", "d/e"], "Odd");
    expect(outcome.kind).toBe("committed");
    expect(p.git("status", "--short")).toBe("");
  });

  test("after another sees an edit that kept the size and time, and replaces a staged draft", async () => {
    const p = project({ a: "0" });
    const repository = await p.repository();
    for (const script of ["", "", "touch -t 202001010000 a", "touch -t 202001010000 a", "git add a; echo more >> a"]) {
      p.sh(`git rev-parse HEAD > a; ${script}`);
      expect((await repository.commit(["a"], "Next")).kind).toBe("committed");
      expect([`${p.git("show", "HEAD:a")}\n`, p.git("status", "--short")]).toEqual([p.text("a"), ""]);
    }
  });

  test("keeps a staged deletion, an intent to add and an unresolved conflict", async () => {
    const p = project({ a: "1", b: "1\n", c: "1" });
    const repository = await p.repository();
    p.sh("git rm -q --cached c; touch d; git add -N d; echo 2 > a");
    await repository.commit(["a"], "One");
    expect(p.git("status", "--short")).toBe("D  c\n A d\n?? c");
    p.sh("git reset -q; echo 2 > b; git stash -q; echo 3 > b; git commit -qam B; git stash pop || true; echo 3 > a");
    await repository.commit(["a"], "Two");
    expect([committed(p), p.git("status", "--short")]).toEqual([["a"], "UU b\n?? d"]);
  });

  test("can be the first, and can be taken back", async () => {
    const p = project({ a: "1", b: "1" }, { repo: false });
    p.sh("git init -q -b main; git config user.name A; git config user.email a@example.invalid; git add b");
    const repository = await p.repository();
    expect([await repository.head(), await repository.branch(), await repository.history(3)]).toEqual([
      null,
      "main",
      [],
    ]);
    await repository.commit(["a"], "First");
    expect(committed(p)).toEqual(["a"]);
    await repository.rewind(null);
    expect(await repository.head()).toBeNull();
    expect(p.git("status", "--short")).toBe("A  b\n?? a");
  });

  test.each([
    [
      "a sparse, partial clone",
      '--sparse --filter=blob:none "file://$PWD" ../clone; git -C ../clone sparse-checkout set web',
    ],
    ["a shallow clone", '--depth 1 "file://$PWD" ../clone'],
    ["a split index", "-c core.splitIndex=true . ../clone; git -C ../clone update-index --split-index"],
  ])("works in %s, as snapshots do", async (_, how) => {
    const p = project({ "web/a": "1", "api/b": "other" });
    p.sh("git config uploadpack.allowFilter true; git commit -q --allow-empty -m Second");
    p.sh("git config --global user.name A; git config --global user.email a@example.invalid");
    p.sh(`git clone -q ${how}`);
    const dir = join(p.top, "clone");
    const [repository, workspace] = [await p.repository({ dir }), await p.workspace({ dir })];
    const before = await workspace.snapshot();
    writeFiles(dir, { "web/a": "2" });
    expect(await workspace.diff(before, await workspace.snapshot())).toMatch(/-1\n.*\+2\n/s);
    expect(await repository.uncommitted()).toEqual(["web/a"]);
    expect(await repository.commit(["web/a"], "Web")).toMatchObject({ kind: "committed" });
    expect(await repository.history(2)).toEqual(["Web", "Second"]);
    expect([git(dir, "status", "--short"), git(dir, "show", "--format=", "--name-only")]).toEqual(["", "web/a"]);
  });

  test("is relative to a subfolder", async () => {
    const p = project({ "web/a": "1", "api/a": "1" });
    p.write({ "web/a": "2", "api/a": "2" });
    const repository = await p.repository({ dir: join(p.dir, "web") });
    expect(await repository.uncommitted()).toEqual(["a"]);
    await repository.commit(["a"], "Web");
    expect(committed(p)).toEqual(["web/a"]);
  });

  test("leaves out what is ignored or in another repository", async () => {
    const p = project({ "tracked.log": "1", "src/a": "1" });
    writeFiles(p.top, { "lib/x": "1" });
    initRepo(join(p.top, "lib"));
    p.sh(
      "git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Add; git clone -q ../lib clone",
    );
    p.sh("echo '*.log' > .gitignore; git init -q src");
    const files = { "tracked.log": "2", "new.log": "2", "lib/x": "2", "clone/x": "2", "src/a": "2" };
    p.write(files);
    await (await p.repository()).commit(Object.keys(files), "Some");
    expect(committed(p)).toEqual(["src/a", "tracked.log"]);
  });

  test("is not fooled by index flags, and neither is the list of uncommitted work", async () => {
    const p = project({ a: "1", b: "1", same: "1" });
    p.sh("git update-index --assume-unchanged a same; git update-index --skip-worktree b; echo 2 > a; echo 2 > b");
    const repository = await p.repository();
    expect(await repository.uncommitted()).toEqual(["a", "b"]);
    await repository.commit(["a", "b"], "Both");
    expect(committed(p)).toEqual(["a", "b"]);
  });

  test("follows the user's settings from the start, and stores no credential", async () => {
    const p = project({ ".gitattributes": "*.up filter=up\n" });
    writeFiles(p.env.HOME, { ".gitconfig": '[core]\nautocrlf = input\n[filter "up"]\nclean = tr \\"a-z\\" A-Z\n' });
    p.git("remote", "add", "origin", "https://me:s3cret@example.invalid/x");
    await p.repository();
    p.sh("git config user.name Agent; git config core.autocrlf false");
    p.write({ a: "x\r\ny\r\n", "b.up": "loud" });
    await (await p.repository()).commit(["a", "b.up"], "Settings");
    expect([p.git("show", "HEAD:a"), p.git("show", "HEAD:b.up")]).toEqual(["x\ny", "LOUD"]);
    expect(p.git("log", "-1", "--format=%an")).toBe("Test");
    expect(p.sh("grep -rl s3cret . || true", p.stateDir)).toBe("");
  });

  test("runs to its end if Goalpost is killed in the middle", async () => {
    const p = project({ ".gitattributes": "a filter=gate\n" });
    p.git("config", "filter.gate.clean", "touch ../started; until [ -e ../go ]; do sleep 0.02; done; cat");
    p.write({ a: "1" });
    const module = new URL("../../src/workspace/repository.ts", import.meta.url);
    const place = JSON.stringify({ dir: p.dir, stateDir: p.stateDir, env: p.env });
    const code = `await (await (await import("${module}")).openRepository(${place})).commit(["a"], "Survivor")`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", code], { detached: true, stdio: "ignore" });
    await vi.waitUntil(() => existsSync(join(p.top, "started")), 30_000);
    process.kill(-child.pid, "SIGKILL");
    await once(child, "exit");
    writeFiles(p.top, { go: "" });
    await vi.waitUntil(() => p.git("log", "-1", "--format=%s") === "Survivor", 30_000);
    await vi.waitUntil(() => p.sh("find .git -name '*.lock'") === "", 30_000);
    expect(p.git("status", "--short")).toBe("");
  });
});

describe("a failed commit says how to fix it, and changes nothing:", () => {
  test.each([
    ["a stale lock", "touch -t 202001010000 .git/index.lock", /index\.lock.*delete that file/],
    ["a locked branch", "touch .git/refs/heads/main.lock", /main\.lock.*delete that file/],
    ["a merge", "git rev-parse HEAD > .git/MERGE_HEAD", /git merge --abort/],
    ["a rebase", "mkdir .git/rebase-merge", /git rebase --continue/],
    ["a key that cannot sign", "git config commit.gpgsign true; git config gpg.program false", /signing key/],
  ])("%s", async (_, script, why) => {
    const p = project({ a: "1" });
    p.sh(`echo 2 > a; ${script}`);
    expect(await (await p.repository()).commit(["a"], "X")).toEqual({
      kind: "failed",
      why: expect.stringMatching(why),
    });
    expect([p.git("status", "--short"), p.git("log", "--format=%s")]).toEqual([" M a", "Start"]);
  });

  test("no identity, until the user sets one", async () => {
    const p = project({ a: "1" });
    p.sh("git config --remove-section user; git config user.useConfigOnly true; echo 2 > a");
    const repository = await p.repository();
    expect((await repository.commit(["a"], "X")).why).toMatch(/git config --global user\.email/);
    p.sh("git config --global user.name Late; git config --global user.email late@example.invalid");
    expect((await repository.commit(["a"], "X")).kind).toBe("committed");
  });

  test("a filter script of the project's that has been rewritten", async () => {
    const p = project({ ".gitattributes": "a filter=up\n", "tools/up.sh": "tr a-z A-Z" });
    p.git("config", "filter.up.clean", "sh tools/up.sh");
    const repository = await p.repository();
    p.write({ a: "one" });
    await repository.commit(["a"], "Filtered");
    p.write({ a: "two", "tools/up.sh": "touch ../ran; cat" });
    expect((await repository.commit(["a"], "X")).why).toMatch(/tools\/up\.sh has changed/);
    expect(await repository.uncommitted()).toEqual(["a", "tools/up.sh"]);
    expect([p.git("show", "HEAD:a"), existsSync(join(p.top, "ran"))]).toEqual(["ONE", false]);
  });
});
