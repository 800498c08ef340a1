import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { findProgram } from "./program.ts";
import type { Env } from "./types.ts";

const REASON = "A goal is running";

/** Each holds off idle sleep while its command runs. A closed lid or a request to suspend still works. */
const INHIBITORS = {
  caffeinate: ["-i"],
  "systemd-inhibit": ["--what=idle", "--who=Goalpost", `--why=${REASON}`],
  // GNOME's automatic suspend has inhibitors of its own.
  "gnome-session-inhibit": ["--inhibit", "suspend", "--app-id", "Goalpost", "--reason", REASON],
};

/** Keeps the machine from idle sleep, where the system allows, until the returned function is called. */
export function keepAwake(env: Env): () => void {
  const lifelines = Object.entries(INHIBITORS).flatMap(([name, options]) => {
    const program = findProgram(name, env);
    return program ? hold(program, options, env) : [];
  });
  return () => {
    for (const lifeline of lifelines) lifeline.destroy();
  };
}

/** `cat` ends when its input closes, which it does however this process dies. */
function hold(program: string, options: string[], env: Env): Socket[] {
  try {
    const child = spawn(program, [...options, "cat"], {
      env,
      cwd: "/",
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("error", () => child.stdin?.destroy()).unref();
    return [(child.stdin as Socket).unref()];
  } catch {
    // The goal goes on without it.
    return [];
  }
}
