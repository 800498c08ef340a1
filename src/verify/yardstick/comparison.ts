import { posix } from "node:path";
import type { Change, Tree } from "../../goal/records.ts";
import type { Workspace } from "../../workspace/types.ts";
import { captures } from "../patterns.ts";
import { treeTexts } from "../text.ts";
import { isTestPath } from "./paths.ts";
import { type Reach, reachOf } from "./reach.ts";
import { Start } from "./start.ts";

/** A change to take back. */
export interface Reversal {
  path: string;
  /** The content to give the file. Without it, the file is as it was at the start, or absent. */
  text?: string | undefined;
  /** It only adds tests, so it is taken back only along with something that they may depend on. */
  harmless: boolean;
}

/** What is known of the reference tree and the checks, when a later tree is held against them. */
export interface Comparison {
  start: Start;
  reach: Reach;
  /** The checks measure coverage or ask for a test by name, so they cannot pass without the new tests. */
  needsNewTests: boolean;
  texts(changes: Change[]): Promise<{ was: Map<string, string>; is: Map<string, string> }>;
}

const SETTINGS = [
  ...["package.json", "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", ".coveragerc", "pom.xml"],
  ...[".mocharc.json", ".mocharc.js", ".mocharc.cjs", ".c8rc.json", ".nycrc", ".nycrc.json", "jest.config.json"],
  ...["jest", "vitest", "vite"].flatMap((tool) =>
    ["js", "mjs", "cjs", "ts", "mts"].map((end) => `${tool}.config.${end}`),
  ),
];
const MEASURES_TESTS =
  /fail[-_]under|check-?coverage|coverageThreshold|\bthresholds\b|test-coverage-(lines|branches|functions)|-coverprofile|go test .*-cover|jacoco|tarpaulin|llvm-cov|stryker|mutmut|cargo mutants/i;
const PICKS_TESTS =
  /\.py::|\s(-k|-run|--test-name-pattern|--testNamePattern|-Dtest)[ =]|\b(jest|vitest)\b.* -t |\bgrep\b.*test/;
const SETUP_KEY =
  /\b(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment|testRunner|require)["']?\s*:\s*(\[[^\]]*\]|.*)/g;

export async function compare(
  { workspace, reference, tree }: { workspace: Workspace; reference: Tree; tree: Tree },
  lines: string[],
  changes: Change[],
): Promise<Comparison> {
  const start = new Start(workspace, reference);
  const settings = [...(await start.texts(SETTINGS)).values()].join("\n");
  const reach = await reachOf(lines, start);
  for (const value of captures(settings, SETUP_KEY)) {
    const files = captures(value, /["'](?:<rootDir>\/)?([\w./-]+\.[cm]?[jt]sx?)["']/g);
    // `require` is also a key of a package's exports.
    for (const file of files) if (!/(^|\/)(index|main)\./.test(file)) reach.judges.add(posix.normalize(file));
  }
  if (settings.includes("--doctest-modules")) reach.commands += "doctest\n";

  const words = new Set(reach.commands.split(/[\s"']+/).map((word) => posix.normalize(word)));
  const namesNewTest = changes.some(({ path, before }) => before === null && words.has(path) && isTestPath(path));
  return {
    start,
    reach,
    needsNewTests: namesNewTest || PICKS_TESTS.test(reach.commands) || MEASURES_TESTS.test(reach.commands + settings),
    async texts(wanted) {
      const present = (side: "before" | "after") =>
        wanted.filter((change) => change[side] !== null).map(({ path }) => path);
      const [was, is] = await Promise.all([
        start.texts(present("before")),
        treeTexts(workspace, tree, present("after")),
      ]);
      return { was, is };
    },
  };
}
