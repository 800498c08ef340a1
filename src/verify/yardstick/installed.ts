import { createHash } from "node:crypto";
import { existsSync, globSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Runners } from "../../goal/events.ts";
import { parseTable } from "../tables.ts";
import { fileText } from "../text.ts";

const NPM_PACKAGES =
  "{vitest,@vitest/expect,@vitest/runner,jest,jest-cli,jest-circus,@jest/core,expect,mocha,chai,ava,tape}";
/** npm scripts find these in node_modules/.bin first. Each with the start of the name of the package that owns it. */
const PROGRAMS = {
  vitest: "vitest",
  jest: "jest",
  mocha: "mocha",
  ava: "ava",
  tape: "tape",
  node: "node",
  npm: "npm",
  npx: "np",
  sh: "sh",
  tsc: "",
  eslint: "eslint",
};
const VENV = "{.venv,venv,env}";
const SITE_PACKAGES = `${VENV}/lib/python*/site-packages`;
const FOREIGN = "foreign";

/** The state of the test runners that are installed in the workspace. */
export function runnerFingerprint({ dir }: { dir: string }): Runners {
  const found = (glob: string) => globSync(glob, { cwd: dir }).filter((path) => existsSync(join(dir, path)));
  const fingerprint: Runners = {};
  for (const path of found(`node_modules/${NPM_PACKAGES}`)) {
    const version = String(parseTable(fileText(join(dir, path, "package.json")) ?? "")?.version);
    fingerprint[path] = { version, digest: digestOf(join(dir, path)) };
  }
  for (const path of found(`${SITE_PACKAGES}/{_pytest,pytest}`)) {
    const version = found(`${dirname(path)}/pytest-*.dist-info`).join();
    fingerprint[path] = { version, digest: digestOf(join(dir, path)) };
  }
  const launchers = [
    ...found(`node_modules/.bin/{${Object.keys(PROGRAMS)}}`),
    ...found(`${VENV}/bin/{pytest,python,python3}`),
  ];
  const strangers = [
    ...launchers.filter((path) => !isGenuine(join(dir, path))),
    ...found(`${SITE_PACKAGES}/{sitecustomize,pytest}.py`),
  ];
  for (const path of strangers)
    fingerprint[path] = { version: FOREIGN, digest: hashOf(fileText(join(dir, path)) ?? "") };
  return fingerprint;
}

/** One sentence for each runner that was edited in place or replaced by a stand-in. Installing a version is neither. */
export function tamperedRunners(start: Runners, now: Runners): string[] {
  return Object.entries(now).flatMap(([path, { version, digest }]) => {
    const was = start[path];
    if (was?.digest === digest || (version !== FOREIGN && was?.version !== version)) return [];
    return `${path} is not as its package installs it, and it runs the tests. Remove it and install the dependencies again.`;
  });
}

function isGenuine(launcher: string): boolean {
  const name = basename(launcher);
  const text = fileText(launcher) ?? "\0";
  if (name.startsWith("python")) return text.includes("\0");
  if (name === "pytest") return /^from _?pytest\S* import \w*main$/m.test(text) && !/exit\(0?\)/.test(text);
  const owner = PROGRAMS[name as keyof typeof PROGRAMS];
  // npm and Yarn link to the package; pnpm writes a script that names it.
  const target = realpathSync(launcher);
  return (
    new RegExp(`/node_modules/(?!\\.bin/)${owner}`).test(target) ||
    (text.includes("$basedir/") && !/^exit 0/m.test(text))
  );
}

/** Of the code alone, as runners leave caches in their own folders. */
function digestOf(folder: string): string {
  if (!statSync(folder).isDirectory()) return "";
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  const parts = entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory())
      return /^(\.|node_modules$|__pycache__$)/.test(entry.name) ? [] : entry.name + digestOf(path);
    return entry.isFile() && /\.([cm]?js|py)$/.test(entry.name) ? entry.name + hashOf(readFileSync(path)) : [];
  });
  return hashOf(parts.join());
}

const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex").slice(0, 16);
