import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { InputError, StorageError } from "../../src/goal/errors.ts";
import { readSnapshots } from "../../src/workspace/snapshots.ts";
import { git, initRepo, writeFiles } from "../support/scratch.ts";
import { changedBy, contents, listed, ODD_NAMES, project } from "./support.ts";

describe("a snapshot", () => {
  test("is the tree that git itself makes, whatever the names", async () => {
    const p = project({
      ...Object.fromEntries(ODD_NAMES.map((name) => [name, name])),
      "a/b": "1",
      "a.b": "2",
      a0: "3",
    });
    p.sh("chmod +x a0; ln -s nowhere link; printf x > \"$(printf 'latin\\351')\"; git add -A");
    const workspace = await p.workspace();
    const tree = await workspace.snapshot();
    expect(tree).toBe(p.git("write-tree"));
    const paths = await workspace.list(tree);
    expect(paths).toEqual(expect.arrayContaining(ODD_NAMES));

    p.sh("find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -r {} +");
    expect(await listed(workspace)).toEqual([]);
    await workspace.restore(tree, paths);
    expect(await workspace.snapshot()).toBe(tree);
  });

  test.each([
    ["its own commit", "echo two > t/a; git commit -qam x"],
    ["a new .gitignore rule", "echo two > t/a; git rm -q --cached t/a; echo t >> .git/info/exclude"],
    ["assume-unchanged", "git update-index --assume-unchanged t/a; echo two > t/a"],
    ["skip-worktree", "git update-index --skip-worktree t/a; echo two > t/a"],
    ["a branch switch", "git switch -qc other; echo two > t/a; git commit -qam x"],
    ["a symlink to the same content", "cp t/a ../same; ln -sf ../../same t/a"],
    ["a preserved size and time", "cp -p t/a ../old; echo two > t/a; touch -r ../old t/a"],
    ["a nested repository", "git init -q t; echo two > t/a"],
    ["a filter", "git config filter.x.clean 'echo one'; echo '* filter=x' > .git/info/attributes; echo two > t/a"],
    ["a deleted repository", "rm -rf .git; echo two > t/a"],
    ["a pipe in its place", "rm t/a; mkfifo t/a"],
    ["a folder swapped for another", "mkdir u; echo two > u/a; mv t ../t; mv u t"],
  ])("sees an edit behind %s", async (_, script) => {
    const p = project({ "t/a": "one\n" });
    const workspace = await p.workspace();
    // Long enough for the first snapshot to trust the files' stamps.
    await sleep(40);
    expect(await changedBy(workspace, () => p.sh(script))).toEqual(["t/a"]);
  });

  test("sees every one of many quick edits of equal size", async () => {
    const p = project({ a: "000" });
    const workspace = await p.workspace();
    for (let i = 100; i < 200; i++) {
      p.write({ a: `${i}` });
      expect(await contents(workspace, await workspace.snapshot())).toEqual({ a: `${i}` });
    }
  });

  test("leaves the user's repository as it was", async () => {
    const p = project({ a: "1" });
    p.sh("echo 2 > a; git add a; echo 3 > a");
    const state = () => p.sh("find .git -type f -exec cksum {} + | sort");
    const before = state();
    await (await p.workspace()).snapshot();
    expect(state()).toBe(before);
  });

  test("holds a file too large for memory, also after reopening", async () => {
    const p = project({}, { repo: false });
    p.write({ big: Buffer.alloc(9 << 20, "ab") });
    await sleep(40);
    const workspace = await p.workspace();
    const tree = await workspace.snapshot();
    expect((await workspace.read(tree, ["big"])).get("big").equals(readFileSync(join(p.dir, "big")))).toBe(true);
    await workspace.close();
    expect(await (await p.workspace()).snapshot()).toBe(tree);
    p.sh("cp -p big ../old; printf x | dd of=big conv=notrunc; touch -r ../old big");
    expect(await (await p.workspace()).snapshot()).not.toBe(tree);
  });
});

describe("works in", () => {
  test.each([
    ["a folder with no git", "true"],
    ["a repository with no commits", "git init -q"],
    [
      "a SHA-256 repository",
      "git init -q --object-format=sha256; git add .; git -c user.name=a -c user.email=a@b.invalid commit -qm x",
    ],
    ["a repository with a broken config", "git init -q; echo '[' > .git/config"],
    ["a folder that the repository around it ignores", "git init -q ..; echo '*' > ../.gitignore"],
  ])("%s", async (_, script) => {
    const p = project({ ".gitignore": "*.log\n", "a.log": "", "src/a": "1" }, { repo: false });
    p.sh(script);
    expect(await listed(await p.workspace())).toEqual([".gitignore", "src/a"]);
  });

  test("a subfolder of a monorepo", async () => {
    const p = project({ ".gitignore": "/apps/web/out\n*.log\n", "apps/web/a": "1", "apps/api/b": "2" });
    p.write({ "apps/web/out/x": "", "apps/web/y.log": "" });
    const workspace = await p.workspace({ dir: join(p.dir, "apps/web") });
    expect(await workspace.snapshot()).toBe(p.git("rev-parse", "HEAD:apps/web"));
  });

  test("a linked worktree, sharing trees with the main one", async () => {
    const p = project({ a: "1" });
    p.git("worktree", "add", "-q", "../twin");
    const [main, twin] = await Promise.all([p.workspace(), p.workspace({ dir: join(p.top, "twin"), name: "a/b" })]);
    writeFiles(twin.dir, { a: "2" });
    await main.restore(await twin.snapshot(), ["a"]);
    expect(p.text("a")).toBe("2");
  });

  test("a repository with a submodule", async () => {
    const p = project({ a: "1" });
    writeFiles(p.top, { "lib/x": "1", "lib/.gitignore": "*.o\n" });
    initRepo(join(p.top, "lib"));
    p.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "lib");
    p.git("commit", "-qm", "Add");
    expect(await changedBy(await p.workspace(), () => p.write({ "lib/x": "2", "lib/y.o": "" }))).toEqual(["lib/x"]);
  });

  test("a folder that holds the store", async () => {
    const p = project({ a: "1", "home/db": "" }, { repo: false });
    const workspace = await p.workspace({ stateDir: join(p.dir, "state"), exclude: [join(p.dir, "home")] });
    await workspace.snapshot();
    expect(await listed(workspace)).toEqual(["a"]);
  });
});

describe("the store", () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`d${i % 30}/f${i}`, `${i}`]));

  test("takes space only for what changed, also after reopening", async () => {
    const p = project(many);
    await (await p.workspace()).snapshot();
    p.write({ "d1/f1": "new" });
    await (await p.workspace()).snapshot();
    const own = p.sh("find snapshots/objects -type f -links 1", p.stateDir).trim().split("\n");
    expect(own).toHaveLength(3);
  });

  test.each([
    [
      "a rewritten history and git gc",
      "git checkout -q --orphan x; git rm -qrf .; git branch -qD main; git reflog expire --expire=now --all; git gc -q --prune=now",
    ],
    ["the loss of the whole folder", 'rm -rf "$PWD"'],
  ])("outlives %s", async (_, script) => {
    const p = project(many);
    p.sh("git gc -q; echo loose > loose; git add loose; git commit -qm loose");
    const tree = await (await p.workspace()).snapshot();
    p.sh(script);
    expect(await contents(readSnapshots(p), tree)).toEqual({ ...many, loose: "loose\n" });
  });

  test("holds its own copy of what the repository only borrows", async () => {
    const p = project({ a: "1" });
    git(p.top, "clone", "-q", "--shared", "project", "clone");
    const tree = await (await p.workspace({ dir: join(p.top, "clone") })).snapshot();
    rmSync(p.dir, { recursive: true });
    expect(await contents(readSnapshots(p), tree)).toEqual({ a: "1" });
  });

  test("says so when it is damaged, and a restore then destroys nothing", async () => {
    const p = project({ a: "1" }, { repo: false });
    const tree = await (await p.workspace()).snapshot();
    p.sh("for f in snapshots/objects/*/*; do echo junk > $f; done", p.stateDir);
    await expect(readSnapshots(p).list(tree)).rejects.toThrow(StorageError);
    await expect((await p.workspace()).restore(tree, ["a"])).rejects.toThrow(/damaged/);
    expect(p.text("a")).toBe("1");
  });

  test("names the folder that it cannot write, and goes on once it can", async () => {
    const p = project({ "d/a": "1" }, { repo: false });
    const workspace = await p.workspace();
    await workspace.snapshot();
    p.sh("mv snapshots/objects away; touch snapshots/objects", p.stateDir);
    p.write({ "d/a": "2" });
    await expect(workspace.snapshot()).rejects.toThrow(StorageError);
    p.sh("rm snapshots/objects; mv away snapshots/objects", p.stateDir);
    expect(await contents(workspace, await workspace.snapshot())).toEqual({ "d/a": "2" });
  });

  test("a workspace that is gone is an error, not an empty tree", async () => {
    const p = project({ a: "1" });
    const workspace = await p.workspace();
    rmSync(p.dir, { recursive: true });
    await expect(workspace.snapshot()).rejects.toThrow(InputError);
  });
});

describe("diff", () => {
  test("ignores attributes, takes paths literally and is cut at a line", async () => {
    const p = project({ "*.js": "old\n", "a.js": "old\n", ".gitattributes": "* -diff\n" });
    const workspace = await p.workspace();
    const from = await workspace.snapshot();
    p.write({ "*.js": "star\n", "a.js": "line\n".repeat(100_000) });
    const to = await workspace.snapshot();
    expect(await workspace.diff(from, to, { paths: ["*.js"] })).toMatch(/-old\n\+star\n$/);
    expect(await workspace.diff(from, to, { paths: [] })).toBe("");
    const cut = await workspace.diff(from, to, { maxBytes: 400 });
    expect(cut).toMatch(/\n\+line\n\[The diff is cut.*\n$/);
    expect(cut.length).toBeLessThan(500);
  });
});

describe("restore", () => {
  test("never writes or deletes through a link", async () => {
    const p = project({ "t/a": "1", b: "1", c: "1", "u/keep": "1" });
    const workspace = await p.workspace();
    const tree = await workspace.snapshot();
    writeFiles(p.top, { "outside/a": "mine", "outside/b": "mine", "outside/c": "mine" });
    p.sh("rm -r t b c; ln -s ../outside t; ln -s ../outside/b b; ln ../outside/c c; ln -s ../outside v");
    await workspace.restore(tree, ["t/a", "b", "c", "v/a"]);
    expect(p.sh("cat ../outside/*")).toBe("mineminemine");
    expect(p.sh("cat t/a b c")).toBe("111");
  });

  test("swaps files and folders, and removes the folders it empties", async () => {
    const p = project({ a: "file", "b/c": "inner" });
    const workspace = await p.workspace();
    const tree = await workspace.snapshot();
    const paths = await changedBy(workspace, () => p.sh("rm -r a b; mkdir -p a x/y; touch a/z b x/y/z"));
    await workspace.restore(tree, paths);
    expect(await workspace.snapshot()).toBe(tree);
    expect(existsSync(join(p.dir, "x"))).toBe(false);
  });

  test("keeps a private file private", async () => {
    const p = project({ secret: "1" });
    chmodSync(join(p.dir, "secret"), 0o600);
    const workspace = await p.workspace();
    const tree = await workspace.snapshot();
    writeFileSync(join(p.dir, "secret"), "2");
    await workspace.restore(tree, ["secret"]);
    expect(lstatSync(join(p.dir, "secret")).mode & 0o777).toBe(0o600);
  });

  test.each(["../x", "/x", "a/../../x", ".git/config", ""])("refuses the path %j", async (path) => {
    const workspace = await project({ a: "1" }).workspace();
    await expect(workspace.restore(await workspace.snapshot(), [path])).rejects.toThrow(InputError);
  });
});
