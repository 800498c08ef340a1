import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ran } from "../library/program.ts";
import { CLAIM, isAlive, scripted } from "../support/agent.ts";
import { startModel, steps } from "../support/model/server.ts";
import { cleanEnv, initRepo, scratchDir } from "../support/scratch.ts";
import { folder, installerEnv, nodeDir, npm, ROOT, SLOW, sourceRepo } from "./support.ts";

vi.setConfig({ hookTimeout: SLOW });

const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const until = (condition) => vi.waitUntil(condition, { timeout: 90_000 });
const repo = sourceRepo();
let tarball: string;

/** Packs as the docs say. Without a URL, npm packs the folder that it runs in. */
async function packed(major, cwd, ...args) {
  await npm(major, cwd, "pack", ...args);
  return join(cwd, `goalpost-${version}.tgz`);
}

beforeAll(async () => {
  tarball = await packed(20, sourceRepo());
});

describe.each([
  ["a tarball", 20],
  ["a tarball", 22],
  ["a tarball", 24],
  ["a git URL", 20],
  ["a git URL", 24],
])("installed from %s on Node %i", (from, major) => {
  const [prefix, data] = [folder("prefix"), folder("data")];
  const GOAL = join(prefix, "bin/goal");
  let firstRun;

  beforeAll(async () => {
    const file = from === "a tarball" ? tarball : await packed(major, folder("pack"), `git+file://${repo}`);
    await npm(major, prefix, "install", "-g", "--prefix", prefix, file);
    firstRun = await ran(GOAL, ["--version"], { env: { ...installerEnv(major), XDG_DATA_HOME: data } });
  });

  function project() {
    const cwd = initRepo(scratchDir());
    const env = { ...cleanEnv(), PATH: `${nodeDir(major)}:/usr/bin:/bin`, XDG_DATA_HOME: data };
    function start(...args) {
      const child = spawn(GOAL, args, { cwd, env });
      onTestFinished(() => child.kill());
      return child;
    }
    const goal = (...args) => ran(GOAL, args, { cwd, env });
    return { cwd, env, start, goal, status: async () => JSON.parse((await goal("status", "--json")).stdout) };
  }

  test("it fetches Node 24 only if it must, and only once", async () => {
    expect(firstRun).toMatchObject({ code: 0, stdout: `${version}\n` });
    expect(firstRun.stderr).toMatch(major === 20 ? /^goal: Node 20.* Fetching Node 24.*\n$/ : /^$/);
    expect(await project().goal("--version")).toMatchObject({ code: 0, all: `${version}\n` });
  });

  test("it proves a goal, whose agent and check see the user's Node, and serves the page", async () => {
    const { env, goal, start, status } = project();
    const agent = scripted(`node --version > node.txt; echo "$PATH" > "$OUT/path"; ${CLAIM}`);
    const check = `grep -q '^v${major}' node.txt && node --version | cmp - node.txt`;
    const run = await goal("run", "Note the version", "--check", check, ...agent.flags);
    expect(run, run.all).toMatchObject({ code: 0, stderr: "" });
    expect(agent.wrote("path")).toBe(env.PATH);
    const { id, status: state } = await status();
    expect(state).toBe("complete");

    const ui = start("ui", "--no-open");
    const url = new URL(String((await once(ui.stdout, "data"))[0]).split("\n")[0]);
    const page = await (await fetch(url)).text();
    expect(page).toContain(readFileSync(join(prefix, "lib/node_modules/goalpost/dist/page.css"), "utf8").trim());
    expect(await (await fetch(new URL(`/api/goals/${id}${url.search}`, url))).text()).toContain("Note the version");
    ui.kill("SIGINT");
    expect(await once(ui, "exit")).toEqual([0, null]);
  });

  test("its built-in agent proves a goal on the scripted model", async () => {
    const model = await startModel(steps({ shell: "touch done" }, { text: "<promise>COMPLETE</promise>" }));
    onTestFinished(model.close);
    const { goal, status } = project();
    const agent = ["--agent", "builtin", "--model", "scripted", "--base-url", `${model.url}/v1`];
    const { code, all } = await goal(
      "run",
      "Finish",
      "--check",
      "test -f done",
      ...agent,
      "--no-review",
      "--no-sandbox",
    );
    expect(code, all).toBe(0);
    expect(await status()).toMatchObject({ status: "complete", tokens: { output: model.billed().output } });
  });

  test("it installs hooks that run, and a skill", async () => {
    const { cwd, env, goal } = project();
    for (const host of ["claude", "openclaw"])
      expect(await goal("install", host)).toMatchObject({ code: 0, stderr: "" });
    const { hooks } = JSON.parse(readFileSync(join(env.HOME, ".claude/settings.json"), "utf8"));
    async function call(event, input) {
      const json = JSON.stringify({ session_id: "one", cwd, hook_event_name: event, ...input });
      const script = `printf %s "$1" | ${hooks[event][0].hooks[0].command}`;
      return JSON.parse((await ran("sh", ["-c", script, "sh", json], { cwd, env })).stdout);
    }
    await call("UserPromptSubmit", { prompt: '/goalpost Finish --check "test -f done"' });
    const claim = { last_assistant_message: "<promise>COMPLETE</promise>" };
    expect(await call("Stop", claim)).toMatchObject({ decision: "block" });
  });

  if (major !== 20) return;

  test.each([
    ["SIGINT", [130, null]],
    ["SIGTERM", [6, null]],
    ["SIGHUP", [6, null]],
    ["SIGKILL", [null, "SIGKILL"]],
  ])("%s to the launcher reaches the command", async (signal, ending) => {
    const { goal, start, status } = project();
    const agent = scripted('echo $$ > "$OUT/pid"; exec sleep 600');
    const launcher = start("run", "Wait", "--check", "false", ...agent.flags);
    const pid = await until(() => agent.wrote("pid"));
    launcher.kill(signal);
    expect(await once(launcher, "exit")).toEqual(ending);
    await until(async () => !(await status()).running);
    expect((await goal("clear")).code).toBe(0);
    await until(() => !isAlive(pid));
  });
});

test("the tarball holds the licences of what is bundled, and neither the compile cache nor the source", async () => {
  const built = join(tarball, "..");
  mkdirSync(join(built, "dist/cache"), { recursive: true });
  writeFileSync(join(built, "dist/cache/entry"), "");
  const { stdout } = await npm(24, built, "pack", "--dry-run", "--ignore-scripts", "--json");
  const paths = Object.values(JSON.parse(stdout))[0].files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["LICENSE", "CHANGELOG.md", "dist/THIRD-PARTY-LICENSES.txt"]));
  expect(paths.filter((path) => /^(dist\/cache|src|test)\//.test(path))).toEqual([]);
  expect(readFileSync(join(built, "dist/THIRD-PARTY-LICENSES.txt"), "utf8")).toMatch(/commander.*\n\n.*MIT/);
});

describe("the library, installed in a project", () => {
  const cwd = folder("consumer");
  beforeAll(async () => {
    writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
    cpSync(join(import.meta.dirname, "consumer.ts"), join(cwd, "consumer.ts"));
    await npm(24, cwd, "install", `git+file://${repo}`);
  });
  const node = (major, ...args) => ran(join(nodeDir(major), "node"), args, { cwd, env: cleanEnv() });

  test("compiles under strict TypeScript with no other types, and runs", async () => {
    const flags = [
      "--strict",
      "--exactOptionalPropertyTypes",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "",
    ];
    const tsc = await ran(join(ROOT, "node_modules/.bin/tsc"), [...flags, "consumer.ts"], { cwd });
    expect(tsc).toMatchObject({ code: 0, all: "" });
    expect(readdirSync(join(cwd, "node_modules"))).not.toContain("commander");
    for (const major of [22, 24]) {
      const main = `await (await import("./consumer.js")).main(${JSON.stringify(scratchDir())})`;
      expect(await node(major, "--input-type=module", "-e", main)).toMatchObject({
        code: 0,
        stdout: "Turn 1\ncomplete\n",
      });
    }
  });

  test("loads in silence from Node 22.19, also by require, and says why not on Node 20", async () => {
    expect(await node(22, "-e", 'import("goalpost")')).toMatchObject({ code: 0, all: "" });
    expect(await node(24, "-p", 'typeof require("goalpost").runGoal')).toMatchObject({ all: "function\n" });
    expect((await node(20, "-e", 'import("goalpost")')).stderr).toContain("needs Node 22.19 or later");
  });
});
