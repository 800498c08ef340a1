import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir } from "./scratch.ts";

export const CLAIM = "echo '<promise>COMPLETE</promise>'";
export const PASS = "echo '<verdict>PASS</verdict>'";

/**
 * A scripted agent for `--agent-cmd`: the nth call runs the nth shell snippet, and later calls the last.
 * `$OUT` is a folder outside the workspace, and `$TASK` the id of the task in the prompt.
 */
export function scripted(...snippets) {
  const cases = snippets.map((snippet, index) => `${index + 1 === snippets.length ? "*" : index + 1}) ${snippet}\n;;`);
  const script = [
    'OUT=$(dirname "$0"); N=1',
    'until mkdir "$OUT/call-$N" 2>/dev/null; do N=$((N + 1)); done',
    'cat > "$OUT/call-$N/prompt"; echo "$GOAL_ROLE" > "$OUT/call-$N/role"',
    "TASK=$(sed -n 's/^Your task .* is \\([^:]*\\):.*/\\1/p' \"$OUT/call-$N/prompt\")",
    `case $N in\n${cases.join("\n")}\nesac`,
  ];
  const out = scratchDir({ "agent.sh": script.join("\n") });
  const read = (name) => readFileSync(join(out, name), "utf8");
  return {
    out,
    command: `sh ${out}/agent.sh`,
    flags: ["--agent-cmd", `sh ${out}/agent.sh`],
    calls: () => readdirSync(out).filter((name) => name.startsWith("call-")).length,
    prompt: (call) => read(`call-${call}/prompt`),
    role: (call) => read(`call-${call}/role`).trim(),
    /** What a snippet wrote to `$OUT/name`, or null. */
    wrote: (name) => (existsSync(join(out, name)) ? read(name).trim() : null),
  };
}

/** A zombie has ended; it only waits for a parent to notice. */
export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
