import { spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { bundle } from "../../scripts/bundle.ts";
import { cleanEnv, git, initRepo, scratchDir, writeFiles } from "./scratch.ts";

export const ROOT = join(import.meta.dirname, "../..");

// Each test file runs a fresh build of the source. It sits in the checkout, to find the dependencies.
mkdirSync(join(ROOT, ".cache"), { recursive: true });
export const BUILD = mkdtempSync(join(ROOT, ".cache/build-"));
export const GOAL = join(BUILD, "bin/goal.cjs");
beforeAll(async () => {
  for (const path of ["bin", "skills", "package.json"])
    cpSync(join(ROOT, path), join(BUILD, path), { recursive: true });
  await bundle(join(BUILD, "dist"));
});
afterAll(() => rmSync(BUILD, { recursive: true, force: true }));

/** A scratch repository with a home and a store of its own, and the real command to run in it. */
export function project(files = {}, { repo = true, env: extraEnv = {} } = {}) {
  const dir = scratchDir(files);
  if (repo) initRepo(dir);
  const home = scratchDir();
  const env = { ...cleanEnv(home), GOAL_HOME: join(home, "store"), ...extraEnv };

  /** Starts `goal`. `done` gives its exit code and output. */
  function start(args, options = {}) {
    const child = spawn(process.execPath, [GOAL, ...args], { cwd: dir, ...options, env: { ...env, ...options.env } });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => {}).end(options.input);
    const done = new Promise((resolve) => {
      child.on("close", (code, signal) => resolve({ code, signal, ...output, all: output.stdout + output.stderr }));
    });
    onTestFinished(async () => {
      child.kill("SIGTERM");
      await done;
    });
    return { child, output, done };
  }

  const goal = (...args) => start(args).done;
  return {
    dir,
    home,
    env,
    start,
    goal,
    status: async (...args) => JSON.parse((await goal("status", "--json", ...args)).stdout),
    /** The stored events, or those of one type. */
    async events(type) {
      const lines = (await goal("log", "--json")).stdout.split("\n").filter(Boolean);
      return lines.map((line) => JSON.parse(line)).filter((event) => !type || event.type === type);
    },
    read: (path) => readFileSync(join(dir, path), "utf8"),
    has: (path) => existsSync(join(dir, path)),
    write: (more) => writeFiles(dir, more),
    git: (...args) => git(dir, ...args),
  };
}

/** Polls until the condition gives something truthy, and returns that. */
export async function until(condition) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await delay(25)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`This never came true: ${condition}`);
}
