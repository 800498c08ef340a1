import { findProgram } from "../program.ts";
import type { Confinement, Env } from "../types.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { ensurePresent } from "./present.ts";
import { realPath, rulesOf } from "./rules.ts";
import { seatbeltArguments } from "./seatbelt.ts";

export interface Confined {
  argv: string[];
  /** The sandbox reports the program's status on descriptor 3, and stays until it is ended. */
  held: boolean;
}

/** The command line that runs a program in this system's sandbox. */
export function confine(program: readonly string[], confinement: Confinement, cwd: string, env: Env): Confined {
  const rules = rulesOf(confinement);
  for (const { path, access } of rules) if (access === "writable") ensurePresent(path);
  if (process.platform === "darwin") {
    return { argv: ["/usr/bin/sandbox-exec", ...seatbeltArguments(program, rules)], held: false };
  }
  const bwrap = findProgram("bwrap", env);
  if (!bwrap) throw new Error("bubblewrap is not installed");
  return { argv: [bwrap, ...bubblewrapArguments(program, rules, realPath(cwd))], held: true };
}
