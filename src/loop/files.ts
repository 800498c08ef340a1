import type { NewEvent } from "../goal/events.ts";
import { SHORT_TREE, type Tree } from "../goal/records.ts";
import { listed } from "../goal/text.ts";
import { shellQuote } from "../process/program.ts";
import type { Site } from "./site.ts";

export type Edits = Map<string, Buffer | null | { from: Tree }>;

const PATHS_IN_A_COMMAND = 6;

export function takenFrom(tree: Tree, paths: string[]): Edits {
  return new Map(paths.map((path) => [path, { from: tree }]));
}

/** The tree that these edits give, and the event that has the loop write it. `commit` also marks them to commit. */
export async function edited(site: Site, replaces: Tree, edits: Edits, commit: boolean) {
  const tree = edits.size > 0 ? await site.workspace.compose(replaces, edits) : replaces;
  const events: NewEvent[] =
    tree === replaces ? [] : [{ type: "writing", tree, paths: [...edits.keys()], replaces, commit }];
  return { tree, events };
}

export async function write(site: Site): Promise<void> {
  const { unwritten } = site.lane;
  if (!unwritten) return;
  await site.workspace.restore(unwritten.tree, unwritten.paths);
  site.record({ type: "written" });
}

export async function readFile(site: Site, tree: Tree, path: string): Promise<Buffer | null> {
  return (await site.workspace.read(tree, [path])).get(path) ?? null;
}

/** Tells the user what was overwritten, and the command that brings it back. */
export function overwritten(why: string, replaced: Tree, paths: string[]): string {
  const named = paths.length <= PATHS_IN_A_COMMAND ? ["--", ...paths].map(shellQuote) : [];
  const command = ["goal restore", replaced.slice(0, SHORT_TREE), ...named].join(" ");
  return `${why}: ${listed(paths)}. To bring back what was there: ${command}`;
}
