import type { Change, Tree } from "../../goal/records.ts";
import { globMatcher, negatedGlobs } from "../globs.ts";
import { compareTrees, type YardstickQuery } from "./comparison.ts";
import { forwardersOf } from "./forwarders.ts";
import { GENERATED } from "./paths.ts";
import type { Reversal } from "./reversals.ts";

/** `tree` with the yardstick as it is in `reference`, and the paths that this altered. */
export async function originalYardstick(query: YardstickQuery): Promise<{ tree: Tree; changed: string[] }> {
  const { workspace, reference, tree, checks, globs } = query;
  const [isAdded, isExcluded] = [globMatcher(globs), globMatcher(negatedGlobs(globs))];
  const changes = (await workspace.changes(reference, tree)).filter(
    ({ path }) => isAdded(path) || !(GENERATED.test(path) || isExcluded(path)),
  );
  if (changes.length === 0 || checks.length === 0) return { tree, changed: [] };

  const [comparison, { reversalsOf }] = await Promise.all([compareTrees(query, changes), import("./reversals.ts")]);
  const edits = editsOf(await reversalsOf(comparison, query.withoutNewTests), changes, reference);
  if (edits.size === 0) return { tree, changed: [] };
  const forwarders = [...(await forwardersOf(comparison))].map(([path, text]) => [path, Buffer.from(text)] as const);
  return { tree: await workspace.compose(tree, new Map([...forwarders, ...edits])), changed: [...edits.keys()].sort() };
}

function editsOf(reversals: Reversal[], changes: Change[], reference: Tree) {
  const added = new Set(changes.filter(({ before }) => before === null).map(({ path }) => path));
  const edits = new Map<string, Buffer | null | { from: Tree }>();
  for (const { path, text } of reversals) {
    const original = added.has(path) ? null : { from: reference };
    edits.set(path, text === undefined ? original : Buffer.from(text));
    // A link or a file may have taken the place of a folder.
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    for (const folder of folders) if (added.has(folder)) edits.set(folder, null);
  }
  return edits;
}
