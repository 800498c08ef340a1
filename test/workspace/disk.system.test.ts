import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./support.ts";

/** Runs the code with no privileges, and with `small` on a file system of its own that holds 1 MB. Gives its result. */
function confined(p, small, code) {
  mkdirSync(small, { recursive: true });
  const source = (name) => JSON.stringify(new URL(`../../src/workspace/${name}.ts`, import.meta.url));
  const program = `
    import { execSync } from "node:child_process";
    import { openWorkspace } from ${source("workspace")};
    import { openRepository } from ${source("repository")};
    const place = ${JSON.stringify({ dir: p.dir, stateDir: p.stateDir, env: p.env })};
    const sh = (script) => execSync(script, { cwd: place.dir, env: place.env, stdio: "pipe" }).toString();
    const failure = (promise) => promise.then(() => "none", (error) => error.name + ": " + error.message);
    console.log(JSON.stringify(await (async () => { ${code} })()));`;
  const sandbox = ["--dev-bind", "/", "/", "--cap-drop", "ALL", "--size", `${1 << 20}`, "--tmpfs", small];
  return JSON.parse(execFileSync("bwrap", [...sandbox, process.execPath, "--input-type=module", "-e", program]));
}

const FULL = expect.stringMatching(/^StorageError: .*The disk is full/s);

test.each([2, 10])("a store too full for a file of %i MB says so, and works again afterwards", (megabytes) => {
  const p = project({ a: "1" });
  const result = confined(
    p,
    p.stateDir,
    `const workspace = await openWorkspace(place);
    const start = await workspace.snapshot();
    sh("head -c ${megabytes}000000 /dev/urandom > big");
    const full = await failure(workspace.snapshot());
    sh("rm -rf big .git; echo 2 > a");
    return [full, await workspace.diff(start, await workspace.snapshot())];`,
  );
  expect(result).toEqual([FULL, expect.stringMatching(/-1\n.*\+2\n/s)]);
});

test("on a full disk, a restore leaves the file whole and a commit leaves the repository unlocked", () => {
  const p = project({}, { repo: false });
  const result = confined(
    p,
    p.dir,
    `sh("git init -q --template=; git config user.name A; git config user.email a@example.invalid; echo 1 > a");
    const [workspace, repository] = [await openWorkspace(place), await openRepository(place)];
    const start = await workspace.snapshot();
    sh("echo 2 > a; head -c 2000000 /dev/zero > filler || true");
    const failures = [await failure(workspace.restore(start, ["a"])), (await repository.commit(["a"], "X")).why];
    return [...failures, sh("rm filler; ls -A; cat a"), (await repository.commit(["a"], "X")).kind];`,
  );
  expect(result).toEqual([FULL, expect.stringMatching(/disk is full/), ".git\na\n2\n", "committed"]);
});

test("what is made unreadable counts as gone, and can be put back", () => {
  const p = project({ a: "1", "d/b": "2", "e/c": "3" });
  const result = confined(
    p,
    join(p.top, "unused"),
    `const workspace = await openWorkspace(place);
    const start = await workspace.snapshot();
    sh("chmod 000 a d; echo new > e/new; chmod 555 e");
    const changes = await workspace.changes(start, await workspace.snapshot());
    await workspace.restore(start, changes.map(({ path }) => path));
    return [changes.map(({ path }) => path), (await workspace.snapshot()) === start];`,
  );
  expect(result).toEqual([["a", "d/b", "e/new"], true]);
});
