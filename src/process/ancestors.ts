import { processTable } from "./table.ts";
import type { Env } from "./types.ts";

/** The value of a variable in `env`, or else in the nearest ancestor process that has it. Empty counts as unset. */
export function inheritedVariable(name: string, env: Env): string | undefined {
  let value = env[name];
  for (let pid = process.ppid; !value && pid > 0; ) {
    const ancestor = processTable.get(pid);
    value = ancestor?.variable(name);
    pid = ancestor?.parent ?? 0;
  }
  return value || undefined;
}
