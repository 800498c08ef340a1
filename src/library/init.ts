import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { InputError, messageOf } from "../goal/errors.ts";
import { commandCheck } from "../goal/input/checks.ts";
import type { CheckResult } from "../goal/records.ts";
import { openScope } from "../process/scope.ts";
import { detectChecks } from "../verify/detect.ts";
import { type Place, settled } from "./context.ts";

export interface DraftOptions extends Place {
  objective?: string;
  /** The project's own test commands by default. */
  checks?: string[];
  file?: string;
  signal?: AbortSignal;
}

/** Writes a goal file to start from, and runs its checks once. It never overwrites a file. */
export async function draftGoal(options: DraftOptions = {}): Promise<{ file: string; results: CheckResult[] }> {
  const { dir, env } = settled(options);
  const { file = "GOAL.md", signal } = options;
  const path = resolve(dir, file);
  if (existsSync(path)) throw new InputError(`${file} exists already. Edit it, then: goal follow ${file}`);
  const commands = options.checks ?? detectChecks(dir)?.commands ?? [];
  // Loaded late, so that on an old Node the library gets as far as saying so.
  const { runCheck } = await import("../verify/run-check.ts");
  const scope = openScope({ env });
  const results: CheckResult[] = [];
  for (const run of commands) results.push(await runCheck({ ...commandCheck(run), run }, { cwd: dir, scope, signal }));
  await scope.close();
  if (signal?.aborted) throw new InputError(`Stopped before ${file} was written.`);
  try {
    writeFileSync(path, draft(options.objective?.trim(), results), { flag: "wx" });
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}`);
  }
  return { file, results };
}

function draft(objective: string | undefined, results: CheckResult[]): string {
  const failing = results.filter(({ passed }) => !passed).map(({ name }) => `\`${name}\``);
  const checks =
    results.length > 0
      ? ["checks:", ...results.map(({ name }) => `  - ${JSON.stringify(name)}`)]
      : ["# checks:", '#   - "COMMAND"'];
  return [
    "---",
    "# Commands that must exit 0. At least one should fail now, and pass when the goal is met.",
    ...checks,
    "# Hard limits. You can add tokens: 200k, or cost: 5 (US dollars).",
    "budget: { turns: 25, time: 8h }",
    "# Changes that wait for your approval.",
    "pause_on: [delete-file, add-dependency]",
    "---",
    objective ||
      (failing.length > 0
        ? `Fix the code so that ${failing.join(" and ")} passes.`
        : "Say here what must be true when the work is done."),
    "",
    "## Acceptance",
    ...results.map(({ name }) => `- \`${name}\` passes, and no existing test is weakened.`),
    "- Nothing is changed that the goal does not need.",
    "",
  ].join("\n");
}
