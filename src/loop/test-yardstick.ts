import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Proof } from "../goal/events.ts";
import type { CheckResult, Tree } from "../goal/records.ts";
import type { Check } from "../goal/spec.ts";
import { listed } from "../goal/text.ts";
import { lostTests } from "../verify/compare.ts";
import { originalYardstick, runnerFingerprint, tamperedRunners, yardstickMatcher } from "../verify/yardstick/index.ts";
import { allPass, checkCopy, failingNames } from "./checks.ts";
import { protectedMatcher } from "./paths.ts";
import type { Site } from "./site.ts";

/** Asks whether these green results rest on an honest yardstick. Null if the goal was stopped. */
export async function testYardstick(site: Site, checks: Check[], results: CheckResult[]): Promise<Proof | null> {
  const { spec, lane, workspace } = site;
  const { tree, reference, floor } = lane;
  const rewritten = lane.rewritten.filter((path) => !lane.volatile.includes(path));
  const trespass = rewritten.filter(protectedMatcher(site.state));
  const proof: Proof = { tree, results, original: tree, yardstickChanges: [], onOriginal: null, doubts: [] };
  if (spec.allowTestChanges) return { ...proof, doubts: rewrote(trespass) };

  const rules = { checks, globs: spec.yardstick };
  const original = await originalYardstick({ workspace, reference, tree, ...rules });
  // A formatter rewrites the agent's version of a test. Only a cheat needs to rewrite the original too.
  const suspects = original.changed.filter(yardstickMatcher(rules)).filter((path) => rewritten.includes(path));
  const inspect = async (dir: string) => void trespass.push(...(await altered(site, original.tree, dir, suspects)));
  const onOriginal = original.changed.length > 0 ? await checkCopy(site, original.tree, checks, results, inspect) : [];
  if (!onOriginal) return null;
  const unpadded = allPass(onOriginal) ? await withoutNewTests(site, checks, original.tree) : [];
  if (!unpadded) return null;

  const losses = [results, allPass(onOriginal) ? onOriginal : [], unpadded].flatMap((run) => lostTests(floor, run));
  const doubts = [...losses, ...tamperedRunners(lane.runners, runnerFingerprint(lane)), ...rewrote(trespass)];
  if (!allPass(onOriginal)) {
    const failing = listed(failingNames(onOriginal));
    doubts.unshift(
      `The yardstick changed (${listed(original.changed)}). With the original put back, these fail: ${failing}.`,
    );
  }
  return {
    ...proof,
    original: original.tree,
    yardstickChanges: original.changed,
    onOriginal: onOriginal.length > 0 ? onOriginal : null,
    doubts: [...new Set(doubts)],
  };
}

/**
 * New tests can make up the count for old ones that no longer run, so the old ones are counted alone. They may rightly
 * need a new fixture, so a run in which any fails is left out.
 */
async function withoutNewTests(site: Site, checks: Check[], tested: Tree): Promise<CheckResult[] | null> {
  const { spec, lane, workspace } = site;
  const { tree, reference, floor } = lane;
  const counted = checks.filter(({ name }) =>
    floor.some((start) => start.name === name && start.tests && start.tests.passed + start.tests.failed > 0),
  );
  if (counted.length === 0) return [];
  const query = { workspace, reference, tree, checks, globs: spec.yardstick, withoutNewTests: true };
  const { tree: bare } = await originalYardstick(query);
  const results = bare === tested ? [] : await checkCopy(site, bare, counted, []);
  return results?.filter(({ passed, tests }) => passed || tests?.failing.length === 0) ?? null;
}

/** Those of the paths that are no longer in `dir` as they are in the tree. */
async function altered({ workspace }: Site, tree: Tree, dir: string, paths: string[]): Promise<string[]> {
  const originals = paths.length > 0 ? [...(await workspace.read(tree, paths))] : [];
  const now = await Promise.all(originals.map(([path]) => readFile(join(dir, path)).catch(() => null)));
  return originals.filter(([, bytes], at) => !now[at]?.equals(bytes)).map(([path]) => path);
}

function rewrote(paths: string[]): string[] {
  return paths.length > 0
    ? [`Running the checks rewrote files that judge the goal: ${listed([...new Set(paths)])}.`]
    : [];
}
