import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { defaultConfinement, mayRead, mayWrite, sandboxProblem } from "../../src/process/sandbox.ts";
import { cleanEnv, git, initRepo, scratchDir } from "../support/scratch.ts";
import { bench, daemon, eventually } from "./support.ts";

const SECRETS = { ".ssh/id_ed25519": "secret", ".git-credentials": "secret", "store/private/goals.db": "secret" };

function confined(files = {}, { env: extraEnv = {}, dir = initRepo(scratchDir(files)) } = {}) {
  const home = scratchDir({ ...SECRETS, ".bashrc": "mine", "store/turn/prompt.md": "prompt" });
  const env = { ...cleanEnv(home), ...extraEnv };
  const asked = { writable: [join(home, ".agent"), join(home, "store/turn")], hidden: [join(home, "store")] };
  const confinement = defaultConfinement({ workspace: dir, env, ...asked });
  return { ...bench({ dir, env, confinement }), home, confinement };
}

describe("the sandbox", () => {
  test("works here, and names the fix where bubblewrap is missing", async () => {
    expect(await sandboxProblem(cleanEnv())).toBeNull();
    expect(await sandboxProblem({ PATH: scratchDir() })).toContain("install bubblewrap");
  });

  test("passes on input, output and the exit code", async () => {
    const { run } = confined();
    const result = await run("cat /dev/stdin; echo b >/dev/stderr; exit 3", { input: "a" });
    expect(result).toEqual({ code: 3, signal: null, stdout: "a", stderr: "b\n" });
    expect(await run(["no-such-program"])).toMatchObject({ code: 127 });
  });

  test("lets the workspace, temporary files and the agent's state be written, and git commit", async () => {
    const { run, dir } = confined();
    const line = 'echo a >a && rm "$(mktemp)" && touch ~/.agent/a ~/store/turn/a && git add a && git commit -qm Add';
    expect(await run(line)).toMatchObject({ code: 0, stderr: "" });
    expect(git(dir, "show", "HEAD:a")).toBe("a");
  });

  test.each([
    "echo x >~/.bashrc",
    "touch ~/new",
    "touch ~/store/new",
    "ln -s ~/.bashrc link && echo x >link",
    "echo x >.git/hooks/pre-commit",
    "git config core.fsmonitor x",
    "mv .git/hooks .git/old",
    "mv .git old",
  ])("refuses `%s`", async (line) => {
    const { run, dir, home } = confined();
    const state = () => [readdirSync(home), readdirSync(join(dir, ".git/hooks")), git(dir, "config", "--list")];
    await run("true");
    const before = state();

    expect((await run(line)).code).not.toBe(0);
    expect(state()).toEqual(before);
    expect(readFileSync(join(home, ".bashrc"), "utf8")).toBe("mine");
  });

  test("guards a submodule's hooks and config too", async () => {
    const dir = initRepo(scratchDir());
    git(dir, "-c", "protocol.file.allow=always", "submodule", "add", initRepo(scratchDir()), "vendor/lib");
    const { run } = confined({}, { dir });
    expect((await run("git -C vendor/lib config core.fsmonitor x")).code).not.toBe(0);
    expect((await run("touch .git/modules/vendor/lib/hooks/pre-commit")).code).not.toBe(0);
    expect((await run("cd vendor/lib && touch a && git add a")).code).toBe(0);
  });

  test("keeps a linked worktree pointing at its repository", async () => {
    const dir = join(scratchDir(), "linked");
    git(initRepo(scratchDir()), "worktree", "add", "-q", dir);
    expect((await confined({}, { dir }).run("echo 'gitdir: mine' >.git")).code).not.toBe(0);
  });

  test("hides keys, credentials and the store, as mayRead and mayWrite say", async () => {
    const { run, home, dir, confinement } = confined();
    symlinkSync(join(home, ".ssh/id_ed25519"), join(dir, "link"));
    for (const path of [...Object.keys(SECRETS).map((name) => join(home, name)), join(dir, "link")]) {
      expect(await run(["cat", path])).toMatchObject({ code: 1, stdout: "" });
      expect(mayRead(confinement, path)).toBe(false);
    }
    expect((await run("cat ~/.bashrc ~/store/turn/prompt.md")).stdout).toBe("mineprompt");
    const paths = [join(dir, "new/file"), join(home, ".bashrc"), join(dir, ".git/config")];
    expect(paths.map((path) => mayWrite(confinement, path))).toEqual([true, false, false]);
  });

  test("reaches a server on loopback", async () => {
    const server = createServer((_, response) => response.end("pong"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const source = `console.log(await (await fetch("http://127.0.0.1:${server.address().port}")).text())`;
    expect((await confined().run(["node", "--input-type=module", "-e", source])).stdout).toBe("pong\n");
  });

  test("lets background jobs live until the sweep", async () => {
    const { run, scope } = confined();
    expect(await run(`sleep 600 & ${daemon("pid", { env: "{}" })}`)).toMatchObject({ code: 0 });
    expect((await scope.census()).alive).toBe(2);
    await scope.sweep();
    expect((await scope.census()).alive).toBe(0);
  });

  test("keeps a kept child through a sweep, and reports a stop as a signal", async () => {
    const { start, scope } = confined();
    const { child, output } = start(["cat"], { keepInputOpen: true });
    child.write("one");
    await eventually(() => output.stdout);
    child.keep();
    await scope.sweep();
    child.write("two");
    await eventually(() => output.stdout === "onetwo");
    expect(await child.stop()).toEqual({ code: null, signal: "SIGTERM" });
  });

  test("gives bubblewrap's own complaint when it cannot be built", async () => {
    const { run, home } = confined();
    const result = await run("true", { cwd: join(home, "store/private") });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/^bwrap: .*store\/private/) });
  });

  test("can be stopped at any moment of its start, and leaves nothing", async () => {
    const { start, scope } = confined();
    for (let ms = 0; ms < 30; ms += 2) {
      const { child } = start(["sleep", "600"]);
      await delay(ms);
      expect((await child.stop()).code).not.toBe(0);
      expect((await scope.census()).alive).toBe(0);
    }
  });

  test("never runs a program unconfined when bubblewrap has gone", async () => {
    const { run, dir } = confined({}, { env: { PATH: scratchDir() } });
    expect(await run(": >ran")).toMatchObject({ code: 126, stderr: expect.stringContaining("bubblewrap") });
    expect(existsSync(join(dir, "ran"))).toBe(false);
  });
});

describe("in the sandbox, with an empty home folder", () => {
  const where = (program) => dirname(execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }));
  const withProgram = (program) => ({ PATH: `${where(program)}:${cleanEnv().PATH}` });

  async function succeeds({ run }, line) {
    const { code, stdout, stderr } = await run(line);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  test("npm installs a package", async () => {
    const files = {
      "package.json": "{}",
      "lib/package.json": '{ "name": "lib", "version": "1.0.0" }',
      "lib/index.js": "module.exports = 42;",
    };
    const place = confined(files, { env: withProgram("npm") });
    const install = "npm pack --offline ./lib && npm install --offline --no-audit ./lib-1.0.0.tgz";
    expect(await succeeds(place, `${install} && node -p 'require("lib")'`)).toMatch(/42\n$/);
    expect(readdirSync(join(place.home, ".npm"))).toContain("_cacache");
  });

  test("pip installs a wheel into a virtual environment", async () => {
    const files = {
      "lib.py": "ANSWER = 42",
      "lib-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: lib\nVersion: 1\n",
      "lib-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      "lib-1.dist-info/RECORD": "",
    };
    const line = [
      "python3 -m zipfile -c lib-1-py3-none-any.whl lib.py lib-1.dist-info && rm lib.py",
      "python3 -m venv .venv && .venv/bin/pip install --no-index --disable-pip-version-check *.whl",
      ".venv/bin/python -c 'import lib; print(lib.ANSWER)'",
    ].join(" && ");
    expect(await succeeds(confined(files, { env: withProgram("python3") }), line)).toMatch(/42\n$/);
  });

  test("cargo fetches a dependency and runs the tests", async () => {
    const manifest = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
    const lib = initRepo(scratchDir({ "Cargo.toml": manifest("lib"), "src/lib.rs": "pub const ANSWER: u8 = 42;" }));
    const files = {
      "Cargo.toml": `${manifest("app")}[dependencies]\nlib = { git = "file://${lib}" }\n`,
      "src/lib.rs": "#[test] fn answers() { assert_eq!(lib::ANSWER, 42); }",
    };
    const env = { ...withProgram("cargo"), RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };
    expect(await succeeds(confined(files, { env }), "cargo test")).toContain("1 passed");
  });

  test("go runs the tests", async () => {
    const files = {
      "go.mod": "module app\n",
      "a_test.go": 'package app\nimport "testing"\nfunc TestA(*testing.T) {}\n',
    };
    expect(await succeeds(confined(files, { env: withProgram("go") }), "go test ./...")).toMatch(/^ok/);
  });
});
