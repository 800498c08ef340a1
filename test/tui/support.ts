import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { GOAL, project } from "../support/goal.ts";
import { openHeadless } from "./headless.ts";

export const [CTRL_C, CTRL_D, CTRL_U, CTRL_Y] = "\x03\x04\x15\x19";
export const [ESC, UP, DOWN, PAGE_UP] = ["\x1b", "\x1b[A", "\x1b[B", "\x1b[5~"];

/** In a script: waits until the test calls `release(NAME)`. */
const PRELUDE = 'gate() { while [ ! -e "$HOME/$1" ] && [ -d "$HOME" ]; do sleep 0.05; done; }';
export const CLAIM = 'touch done; echo "<promise>COMPLETE</promise>"';

/** A project whose agent is this shell script. The goal is done when a file named `done` exists. */
export function scripted(script, files = {}, env = {}) {
  const place = project(files, { env });
  writeFileSync(join(place.home, "agent.sh"), `${PRELUDE}\n${script}\n`);
  const flags = ["--agent-cmd", 'sh "$HOME/agent.sh"', "--check", "test -e done", "--notify", "bell"];
  onTestFinished(() => place.goal("pause"));
  return {
    ...place,
    flags,
    typedFlags: flags.map((flag) => (flag.includes(" ") ? `'${flag}'` : flag)).join(" "),
    readHome: (name) => (existsSync(join(place.home, name)) ? readFileSync(join(place.home, name), "utf8") : ""),
    release: (name) => writeFileSync(join(place.home, name), ""),
    run: (objective, ...more) => place.goal("run", objective, ...flags, ...more),
    async open(options = {}) {
      const view = openHeadless(GOAL, { cwd: place.dir, ...options, env: { ...place.env, ...options.env } });
      onTestFinished(async () => {
        view.child.kill();
        await view.exited;
      });
      await view.shows("Ctrl+D leave");
      return view;
    },
  };
}
