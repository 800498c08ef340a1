import { posix } from "node:path";
import type { Change, Tree } from "../../goal/records.ts";
import type { Workspace } from "../../workspace/types.ts";
import { globMatcher } from "../globs.ts";
import { treeTexts } from "../text.ts";
import type { YardstickRules } from "./matcher.ts";
import { isTestPath, mayBeProduct } from "./paths.ts";
import { type Reach, reachOf } from "./reach.ts";
import { configAt } from "./runner-config.ts";
import { asksForTests, runnerSettings } from "./settings.ts";
import { Start } from "./start.ts";

export interface YardstickQuery extends YardstickRules {
  workspace: Workspace;
  /** The tree that holds the original yardstick. */
  reference: Tree;
  tree: Tree;
  /** Also takes out the added tests that cannot touch the old ones. */
  withoutNewTests?: boolean;
}

/** The changes since the reference tree, sorted by the part that each file plays. */
export interface Comparison {
  /** Runner configuration, and files that would be found before it. */
  config: Change[];
  /** Tests, what goes with them, and the scripts that judge. */
  tests: Change[];
  /** The rest, though a part of such a file may judge. */
  product: Change[];
  start: Start;
  reach: Reach;
  /** The checks cannot be expected to pass without the new tests. */
  needsNewTests: boolean;
  texts(changes: Change[]): Promise<{ was: Map<string, string>; is: Map<string, string> }>;
}

const HOLDS_TESTS =
  /assert|\bexpect\(|(?<![.\w])(test|it|describe)\(|def test|unittest|pytest|node:test|@Test|#\[(cfg\()?test|exit(Code|\(| 1)|\bTEST\w*\(/;

export async function compareTrees(query: YardstickQuery, changes: Change[]): Promise<Comparison> {
  const { workspace, reference, tree, checks, globs } = query;
  const start = new Start(workspace, reference);
  const settings = await runnerSettings(start);
  const reach = await reachOf(
    checks.flatMap(({ run }) => run ?? []),
    start,
  );
  if (settings.text.includes("--doctest-modules")) reach.commands += "doctest\n";

  async function texts(wanted: Change[]) {
    const present = (side: "before" | "after") =>
      wanted.filter((change) => change[side] !== null).map(({ path }) => path);
    const [was, is] = await Promise.all([start.texts(present("before")), treeTexts(workspace, tree, present("after"))]);
    return { was, is };
  }

  const [isAdded, isCalled] = [globMatcher(globs), globMatcher([...reach.judges, ...settings.setupFiles])];
  const doubtful = await texts(changes.filter(({ path }) => mayBeProduct(path)));
  const {
    config = [],
    tests = [],
    product = [],
  } = Object.groupBy(changes, ({ path, before }) => {
    if (configAt(path, reach.commands) || (before === null && reach.shadows.has(path))) return "config";
    if (isAdded(path) || isCalled(path)) return "tests";
    const text = doubtful.was.get(path) ?? doubtful.is.get(path);
    return isTestPath(path) && (text === undefined || HOLDS_TESTS.test(text)) ? "tests" : "product";
  });
  const needsNewTests =
    asksForTests(reach.commands, settings.text) || (await namesNewTest(reach.commands, tests, start));
  return { config, tests, product, start, reach, needsNewTests, texts };
}

/** Whether a command names a test file, or a folder of them, that did not exist at the start. */
async function namesNewTest(commands: string, tests: Change[], start: Start): Promise<boolean> {
  const added = tests.filter(({ before }) => before === null).map(({ path }) => path);
  const words = new Set(commands.split(/[\s"']+/).map((word) => posix.normalize(word).replace(/\/(\.\.\.)?$/, "")));
  for (const word of words) {
    if (added.includes(word)) return true;
    const isInside = (path: string) => path.startsWith(`${word}/`);
    if (added.some(isInside) && !(await start.paths(/./)).some(isInside)) return true;
  }
  return false;
}
