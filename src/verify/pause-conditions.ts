import type { Change, Tree } from "../goal/records.ts";
import type { PauseCondition } from "../goal/spec.ts";
import type { Workspace } from "../workspace/types.ts";
import { globMatcher } from "./globs.ts";
import { treeTexts } from "./text.ts";

export interface MetCondition {
  /** What happened, as a sentence. */
  why: string;
  paths: string[];
}

interface Step {
  workspace: Workspace;
  from: Tree;
  to: Tree;
  changes: Change[];
}

export async function metConditions(input: Step & { conditions: PauseCondition[] }): Promise<MetCondition[]> {
  const met = await Promise.all(input.conditions.map((condition) => test(condition, input)));
  return met.filter((found): found is MetCondition => found !== null && found.paths.length > 0);
}

async function test(condition: PauseCondition, step: Step): Promise<MetCondition | null> {
  switch (condition.kind) {
    case "delete-file": {
      const paths = deleted(step.changes);
      return { why: `The agent deleted ${listOf(paths)}.`, paths };
    }
    case "change": {
      const paths = step.changes.map(({ path }) => path).filter(globMatcher([condition.glob]));
      return { why: `The agent changed ${listOf(paths)} (change:${condition.glob}).`, paths };
    }
    case "add-dependency":
      return addedDependencies(step);
    case "ask-first":
      return null;
  }
}

/** Each new file accounts for one removed file with the same content. */
function deleted(changes: Change[]): string[] {
  const arrivals = Map.groupBy(
    changes.filter(({ before }) => before === null),
    ({ after }) => after,
  );
  return changes.filter(({ before, after }) => after === null && !arrivals.get(before)?.pop()).map(({ path }) => path);
}

async function addedDependencies({ workspace, from, to, changes }: Step): Promise<MetCondition> {
  const { locks, manifestAt } = await import("./dependencies.ts");
  const changed = changes.map(({ path }) => path);
  const manifests = changed.filter(manifestAt);
  const [before, after] = await Promise.all([
    treeTexts(workspace, from, manifests),
    treeTexts(workspace, to, manifests),
  ]);
  const namesIn = (texts: Map<string, string>, path: string) =>
    manifestAt(path)?.dependencies(texts.get(path) ?? "") ?? [];

  const additions = manifests.flatMap((path) => {
    // A manifest that was moved brings its dependencies along.
    const origins = manifests.filter(
      (other) => other === path || (!after.has(other) && manifestAt(other) === manifestAt(path)),
    );
    const known = new Set(origins.flatMap((origin) => namesIn(before, origin)));
    const names = [...new Set(namesIn(after, path))].filter((name) => !known.has(name));
    return names.length > 0 ? [{ path, names }] : [];
  });
  const lockFiles = changed.filter((file) => additions.some(({ path }) => locks(file, path)));
  return {
    why: `The agent added a dependency: ${additions.map(({ path, names }) => `${listOf(names)} in ${path}`).join("; ")}.`,
    paths: [...additions.map(({ path }) => path), ...lockFiles],
  };
}

function listOf(names: string[]): string {
  return names.length > 5 ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more` : names.join(", ");
}
