import { messageOf } from "../goal/errors.ts";
import type { CheckResult } from "../goal/records.ts";
import type { Check } from "../goal/spec.ts";
import type { Env, Scope } from "../process/types.ts";
import { verboseGoFlags } from "./results/go.ts";
import { watchReports } from "./results/junit.ts";
import { SUREFIRE_REPORTS } from "./results/maven.ts";
import { outputReader } from "./results/read-output.ts";

export interface CheckPlace {
  cwd: string;
  /** Swept afterwards, so nothing that must outlive the check may be in it. */
  scope: Scope;
  signal?: AbortSignal;
  env?: Env;
}

/** A longer delay would make a timer fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Never rejects: a check that cannot run, times out or is stopped has failed. */
export async function runCheck(check: Check & { run: string }, place: CheckPlace): Promise<CheckResult> {
  const { cwd, scope, signal, env } = place;
  const started = performance.now();
  const output = outputReader({ command: check.run, cwd });
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(check.timeoutMs, MAX_TIMER_MS));
  const notes: string[] = [];
  let exitCode: number | null = null;
  let reports: string[] = [];
  let timedOut = false;

  try {
    const glob = check.junit ?? (/\bmvnw?\b.* (-q|--quiet)\b/.test(check.run) ? SUREFIRE_REPORTS : null);
    const newReports = glob ? watchReports(glob, cwd) : null;
    const exit = await scope.start({
      run: check.run,
      cwd,
      // Python would take a file that was edited within the second, to the same size, for its cached bytecode.
      env: { PYTHONDONTWRITEBYTECODE: "1", ...env, GOFLAGS: verboseGoFlags({ ...scope.env, ...env }) },
      input: "",
      onStdout: output.onStdout,
      onStderr: output.onStderr,
      signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
    }).exited;
    timedOut = deadline.signal.aborted;
    // A check may answer the stop signal by exiting 0.
    if (timedOut) notes.push(`Timed out after ${check.timeoutMs / 1000} s.`);
    else if (signal?.aborted) notes.push("Stopped before it ended.");
    else if (exit.signal) notes.push(`Ended by ${exit.signal}.`);
    else exitCode = exit.code;
    await scope.sweep();
    reports = newReports?.() ?? [];
  } catch (error) {
    exitCode = null;
    notes.push(`Could not run: ${messageOf(error)}`);
  } finally {
    clearTimeout(timer);
  }

  const { tests, excerpt } = await output.finish(reports);
  const passed = exitCode === 0;
  return {
    name: check.name,
    passed,
    hidden: check.hidden,
    exitCode,
    timedOut,
    flaky: false,
    durationMs: Math.round(performance.now() - started),
    tests,
    excerpt: passed
      ? excerpt.ofPass()
      : excerpt.ofFailure(notes, tests?.failing ?? []) || `Exited with code ${exitCode} and no output.`,
  };
}
