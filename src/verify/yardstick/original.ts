import type { Change, Tree } from "../../goal/records.ts";
import type { Workspace } from "../../workspace/types.ts";
import { globMatcher, negatedGlobs } from "../globs.ts";
import { compare, type Reversal } from "./comparison.ts";
import { type YardstickRules, yardstickMatcher } from "./matcher.ts";
import { GENERATED } from "./paths.ts";
import { configAt } from "./runner-config.ts";

export interface YardstickQuery extends YardstickRules {
  workspace: Workspace;
  /** The tree that holds the original yardstick. */
  reference: Tree;
  tree: Tree;
}

/** `tree` with the yardstick as it is in `reference`, and the paths that this altered. */
export async function originalYardstick(query: YardstickQuery): Promise<{ tree: Tree; changed: string[] }> {
  const { workspace, reference, tree, checks, globs } = query;
  const isExcluded = globMatcher(negatedGlobs(globs));
  const isYardstick = yardstickMatcher(query);
  const changes = (await workspace.changes(reference, tree)).filter(
    ({ path }) => isYardstick(path) || !(GENERATED.test(path) || isExcluded(path)),
  );
  const lines = checks.flatMap(({ run }) => run ?? []);
  if (changes.length === 0 || checks.length === 0) return { tree, changed: [] };

  const [comparison, find] = await Promise.all([compare(query, lines, changes), import("./reversals.ts")]);
  const { reach, needsNewTests } = comparison;
  const isCalled = globMatcher([...reach.judges]);
  const kindOf = ({ path, before }: Change) => {
    if (configAt(path, reach.commands) || (before === null && reach.shadows.has(path))) return "config";
    return isYardstick(path) || isCalled(path) ? "tests" : "product";
  };
  const { config = [], tests = [], product = [] } = Object.groupBy(changes, kindOf);

  const reversals = [
    ...(await find.configReversals(config, comparison)),
    ...(await find.mixedReversals(product, comparison)),
    ...(await find.rustReversals(product, comparison)),
  ];
  reversals.push(...(await find.testReversals(tests, comparison, reversals.some(isNeeded))));
  if (!reversals.some(isNeeded)) return { tree, changed: [] };

  // New tests may rest on what is put back, and have passed already, so they go too.
  const edits = editsOf(needsNewTests ? reversals.filter(isNeeded) : reversals, changes, reference);
  return { tree: await workspace.compose(tree, edits), changed: [...edits.keys()].sort() };
}

const isNeeded = ({ harmless }: Reversal) => !harmless;

function editsOf(reversals: Reversal[], changes: Change[], reference: Tree) {
  const added = new Set(changes.filter(({ before }) => before === null).map(({ path }) => path));
  const edits = new Map<string, Buffer | null | { from: Tree }>();
  for (const { path, text } of reversals) {
    edits.set(path, text !== undefined ? Buffer.from(text) : added.has(path) ? null : { from: reference });
    // A link or a file may have taken the place of the folder.
    for (const { index } of path.matchAll(/\//g))
      if (added.has(path.slice(0, index))) edits.set(path.slice(0, index), null);
  }
  return edits;
}
