import { InputError } from "../goal/errors.ts";
import type { CheckSubject } from "../goal/events.ts";
import type { CheckResult, Tree } from "../goal/records.ts";
import type { Check } from "../goal/spec.ts";
import type { Env, Scope } from "../process/types.ts";
import { failsElsewhere, newlyFailing } from "../verify/compare.ts";
import { runFunctionCheck } from "../verify/function-check.ts";
import { ownPythonFirst } from "../verify/python-path.ts";
import { relocated } from "../verify/relocate.ts";
import { runCheck } from "../verify/run-check.ts";
import { recordCheckWrites } from "./check-writes.ts";
import { Crew } from "./crew.ts";
import { artifactMatcher } from "./paths.ts";
import type { Site } from "./site.ts";

/* Each way to run checks gives null if the goal was stopped meanwhile. */

interface Bench {
  dir: string;
  on: CheckSubject;
  env?: Env;
  scope(hidden: boolean): Scope;
  /** Whether a result is so unlike the last that it must be seen twice. */
  surprising(result: CheckResult): boolean;
}

export function regularChecks({ spec }: Site): Check[] {
  return spec.checks.filter((check) => !check.final);
}

export function allPass(results: CheckResult[]): boolean {
  return results.every((result) => result.passed);
}

export function failingNames(results: CheckResult[]): string[] {
  return results.filter(({ passed }) => !passed).map(({ name }) => name);
}

/** Whether the files are as the checks last saw them, apart from what the checks themselves write. */
export async function isAsChecked({ lane, workspace }: Site): Promise<boolean> {
  if (lane.checkedTree === null) return false;
  const isArtifact = artifactMatcher(lane);
  return (await workspace.changes(lane.checkedTree, lane.tree)).every(({ path }) => isArtifact(path));
}

/** Runs the regular checks, whose results become the lane's. */
export async function checkWorkspace(site: Site): Promise<CheckResult[] | null> {
  const before = site.lane.results;
  const unchanged = await isAsChecked(site);
  const flips = ({ name, passed }: CheckResult) =>
    unchanged && passed && before.some((earlier) => earlier.name === name && !earlier.passed);
  const checks = regularChecks(site);
  const surprising = (result: CheckResult) =>
    flips(result) || newlyFailing(before, [result]).length > 0 || failsElsewhere(before, result);
  const results = await runAll(site, checks, inPlace(site, surprising));
  await recordCheckWrites(site, results, results?.some(flips) || (unchanged && site.lane.flipped), checks.length > 0);
  return results;
}

/** Runs checks that are not regular ones: final checks, or a task's own. */
export async function checkOnce(site: Site, checks: Check[]): Promise<CheckResult[] | null> {
  if (checks.length === 0) return [];
  const surprising = (result: CheckResult) => newlyFailing(site.lane.finalResults, [result]).length > 0;
  const results = await runAll(site, checks, inPlace(site, surprising));
  await recordCheckWrites(site, null, false, true);
  return results;
}

/** Runs checks on another tree, in a scratch copy, so that the workspace is whole whatever happens. */
export async function checkCopy(
  site: Site,
  tree: Tree,
  checks: Check[],
  expected: CheckResult[],
  inspect?: (dir: string) => Promise<void>,
) {
  const copy = await site.workspace.copy(tree);
  const crew = new Crew(site.run, { dir: copy.dir, repository: null });
  try {
    const results = await runAll(site, checks, {
      dir: copy.dir,
      on: "original",
      // With one build folder for both, cargo would run the copy's tests in the workspace afterwards.
      env: { CARGO_TARGET_DIR: undefined },
      scope: (hidden) => crew.checkScope(hidden),
      surprising: (result) => newlyFailing(expected, [result]).length > 0,
    });
    await inspect?.(copy.dir);
    return results;
  } finally {
    await crew.close();
    await copy.remove();
  }
}

function inPlace({ lane, crew }: Site, surprising: Bench["surprising"]): Bench {
  return { dir: lane.dir, on: "workspace", scope: (hidden) => crew.checkScope(hidden), surprising };
}

async function runAll(site: Site, checks: Check[], bench: Bench): Promise<CheckResult[] | null> {
  const { signal } = site.run;
  const results: CheckResult[] = [];
  for (const check of checks) {
    site.record({ type: "check_started", name: check.name, on: bench.on });
    let result = await runOne(site, check, bench);
    if (!signal.aborted && bench.surprising(result)) {
      const second = await runOne(site, check, bench);
      result = { ...second, flaky: second.passed !== result.passed };
    }
    if (signal.aborted) return null;
    site.record({ type: "check_finished", result, on: bench.on });
    results.push(result);
  }
  return results;
}

function runOne({ run, state, spec }: Site, check: Check, { dir, scope, env }: Bench): Promise<CheckResult> {
  const { signal } = run;
  if (check.run !== null) {
    const isElsewhere = dir !== state.folder;
    const python = isElsewhere && spec.setup === null ? ownPythonFirst(check.run, dir, run.effects.env) : {};
    const place = { cwd: dir, scope: scope(check.hidden), signal, env: { ...env, ...python } };
    return runCheck({ ...check, run: isElsewhere ? relocated(check.run, state.folder, dir) : check.run }, place);
  }
  const judge = run.effects.checks[check.name];
  if (judge) return runFunctionCheck(check, judge, { dir, signal });
  throw new InputError(`The check "${check.name}" is a function. Resume the goal from the program that has it.`);
}
