import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ran } from "../library/program.ts";
import { git } from "../support/scratch.ts";
import { folder, installerEnv, npm, SLOW, sourceRepo } from "./support.ts";

vi.setConfig({ testTimeout: SLOW });

test("in a fresh clone on Node 20, `npm test` sets itself up", async () => {
  const clone = sourceRepo();
  const { stdout } = await npm(20, clone, "test", "--", "test/store");
  expect(stdout).toMatch(/Tests.*\d+ passed/);
  expect(git(clone, "status", "--porcelain")).toBe("");
});

test("in a fresh clone on Node 20, `npm run demo` sets itself up, and leaves an agent the user's PATH", async () => {
  const clone = sourceRepo();
  const env = {
    ...installerEnv(20),
    TMPDIR: folder("demo"),
    GOAL_HOME: folder("store"),
    XDG_CONFIG_HOME: folder("config"),
  };
  const scripted = await ran("npm", ["run", "demo"], { cwd: clone, env });
  expect(scripted.code, scripted.all).toBe(0);
  expect(scripted.stdout).toMatch(/model is scripted.*is complete/s);

  const agent = `test "$PATH" = '${env.PATH}' && echo "On $(node --version), with prefix '$npm_config_prefix'"`;
  const own = await ran("npm", ["run", "demo", "--", "--agent-cmd", agent, "--max-turns", "1"], { cwd: clone, env });
  expect(own.code, own.all).toBe(4);
  expect(own.stdout).toContain("On v20.19.5, with prefix ''");
});

test("`npm ci` builds the command, and `npm install -g .` links it with no second Node to fetch", async () => {
  const [clone, prefix, data] = [sourceRepo(), folder("prefix"), folder("data")];
  await npm(20, clone, "ci");
  expect(existsSync(join(clone, "dist/cli.js"))).toBe(true);
  await npm(20, clone, "install", "-g", "--prefix", prefix, ".");
  const env = { ...installerEnv(20), XDG_DATA_HOME: data };
  expect(await ran(join(prefix, "bin/goal"), ["--version"], { env })).toMatchObject({ code: 0, stderr: "" });
});
