// Installs the makers' agent programs at their pinned versions: all of them, or those named as arguments.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Fixture, installDir, listFixtures } from "./fixture.ts";

export function install({ name, npm, pip }: Pick<Fixture, "name" | "npm" | "pip">) {
  const pins = (npm ?? pip)?.join(" ");
  const dir = installDir(name);
  const stamp = join(dir, "installed");
  if (!pins || (existsSync(stamp) && readFileSync(stamp, "utf8") === pins)) return;

  console.error(`Installing ${pins}`);
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: dir, stdio: ["ignore", 2, 2] });
  if (npm) {
    // Some of these put their native binary in place from an install script.
    const allowScripts = Object.fromEntries(npm.map((pin) => [pin.slice(0, pin.lastIndexOf("@")), true]));
    writeFileSync(join(dir, "package.json"), JSON.stringify({ private: true, allowScripts }));
    run("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--loglevel=error", ...npm);
  } else if (pip) {
    run("python3", "-m", "venv", dir);
    run(join(dir, "bin/pip"), "install", "--quiet", ...pip);
  }
  writeFileSync(stamp, pins);
}

if (import.meta.main) {
  const fixtures = await listFixtures();
  const wanted = process.argv.slice(2);
  const unknown = wanted.find((name) => !fixtures.some((fixture) => fixture.name === name));
  if (unknown)
    throw new Error(`No fixture is named ${unknown}. There are: ${fixtures.map(({ name }) => name).join(", ")}`);
  for (const fixture of fixtures) if (wanted.length === 0 || wanted.includes(fixture.name)) install(fixture);
}
