import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { ran } from "../library/program.ts";
import { git, initRepo } from "../support/scratch.ts";
import { installed } from "../verify/support.ts";

export const ROOT = join(import.meta.dirname, "../..");
/** Each install fetches and builds, on a machine that other tests share. */
export const SLOW = 900_000;

const WORK = realpathSync(mkdtempSync(join(tmpdir(), "goalpost-package-")));
afterAll(() => rmSync(WORK, { recursive: true, force: true }), SLOW);

/** A folder outside the checkout that lasts as long as the test file. */
export function folder(name) {
  return mkdtempSync(join(WORK, `${name}-`));
}

/** The checkout as it is now, committed or not, as a repository with nothing installed or built. */
export function sourceRepo() {
  const dir = folder("source");
  const files = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path)))) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    cpSync(join(ROOT, file), join(dir, file));
  }
  return initRepo(dir);
}

const PINS = { 20: "20.19.5", 22: "22.19.0" };
const BINARY = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;

/** The folder that holds `node` of this major version. */
export function nodeDir(major) {
  return PINS[major] ? join(installed(`${BINARY}@${PINS[major]}`), BINARY, "bin") : dirname(process.execPath);
}

/** For fetching packages: this machine's way to its registry, on that Node, without what npm and Vitest added. */
export function installerEnv(major) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV$)/.test(name));
  const path = process.env.PATH.split(":").filter((dir) => !dir.includes("node_modules"));
  return { ...Object.fromEntries(own), PATH: [nodeDir(major), ...path].join(":") };
}

export async function npm(major, cwd, ...args) {
  const result = await ran("npm", args, { cwd, env: installerEnv(major) });
  expect(result.code, result.all).toBe(0);
  return result;
}
