import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const GOAL = join(ROOT, "bin/goal.cjs");
export const LEDGER_GOAL = ["run", "Fix the ledger so its tests pass", "--check", "npm test"];

export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A copy of the example as a new repository, and an environment with none of the user's keys or settings. */
export function scratchLedger(): Place {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "goalpost-demo-")));
  const [cwd, store] = [join(home, "ledger"), join(home, "store")];
  cpSync(join(ROOT, "examples/ledger"), cwd, { recursive: true });
  mkdirSync(store, { mode: 0o700 });
  const { PATH, TERM, LANG, NO_COLOR } = process.env;
  const env = {
    PATH: `${dirname(process.execPath)}${delimiter}${PATH}`,
    TERM,
    LANG,
    NO_COLOR,
    HOME: home,
    GOAL_HOME: store,
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_update_notifier: "false",
  };
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env });
  git("init", "-q", "-b", "main");
  git("config", "user.name", "Demo");
  git("config", "user.email", "demo@example.invalid");
  git("add", "-A");
  git("commit", "-q", "-m", "Keep books in a text file");
  return { cwd, env };
}

/** Runs the real command on this terminal, and gives its exit code. */
export async function runGoal(args: string[], place: Place): Promise<number> {
  const child = spawn(process.execPath, [GOAL, ...args], { ...place, stdio: "inherit" });
  // The terminal sends Ctrl+C to the command too, which needs a moment to pause.
  const wait = () => {};
  const stop = () => child.kill("SIGTERM");
  process.on("SIGINT", wait).on("SIGTERM", stop);
  const [code] = await once(child, "exit");
  process.off("SIGINT", wait).off("SIGTERM", stop);
  return code ?? 1;
}
