import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Neither git nor Goalpost trusts the times of a file that was written a moment ago. */
export const AGEING_MS = 3000;

export type Files = Record<string, string>;

/** A scratch repository, with a home and an environment that hold nothing of the machine's user. */
export interface Place {
  dir: string;
  home: string;
  env: Record<string, string>;
  /** Goes before every command that is started here. */
  wrapper: string[];
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "goalpost-bench-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

export function newPlace(files: Files = {}): Place {
  const top = mkdtempSync(join(scratch, "place-"));
  const [dir, home] = [join(top, "work"), join(top, "home")];
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    GOAL_HOME: join(top, "store"),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    DO_NOT_TRACK: "1",
    npm_config_update_notifier: "false",
  };
  const place = { dir, home, env, wrapper: [] };
  writeFiles(home, { ".gitconfig": "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n" });
  mkdirSync(dir);
  sh(place, "git init -q -b main");
  commitFiles(place, files);
  return place;
}

export function writeFiles(dir: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

export function commitFiles(place: Place, files: Files): void {
  writeFiles(place.dir, files);
  sh(place, "git add -A && git commit -q --allow-empty -m Start");
}

export function sh({ dir, env }: Place, script: string): string {
  return execFileSync("sh", ["-ec", script], { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function addToPath({ env }: Place, folder: string): void {
  env.PATH = `${folder}:${env.PATH}`;
}

export const CLAIM = "<promise>COMPLETE</promise>";

/** Puts a shell script in the place of `codex`, so that what is measured is the harness alone. */
export function withStandIn(place: Place, script: string): Place {
  const folder = join(place.home, "bin");
  mkdirSync(folder);
  const text = `#!/bin/sh\nif [ "$1" = --version ]; then echo 1.0.0; exit; fi\n${script}\n`;
  writeFileSync(join(folder, "codex"), text, { mode: 0o755 });
  addToPath(place, folder);
  return place;
}
