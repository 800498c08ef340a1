import { posix } from "node:path";
import { anyOf } from "../patterns.ts";

/** Installed packages, caches and build output, all of which hold folders named `test`. */
export const GENERATED = anyOf(
  /(^|\/)(node_modules|site-packages|\.?venv|\.tox|\.nox|__pycache__|\.\w+_cache|\.cache|\.git|\.next|\.gradle|dist)\//,
  /^(build|out|target|coverage|vendor|\.?tmp)\/|\/target\/(debug|release|tmp|[\w-]*classes|[\w-]+-reports|maven-status)\//,
  /\.(pyc|class|o)$|(^|\/)\.DS_Store$/,
);

/** Files that a runner takes for tests by their names. */
export const TEST_NAME = anyOf(
  /((^|[/._-])test|\.(\w+-)?spec)(-d)?\.[cm]?[jt]sx?$|(^|\/)test[-_][^/]*\.([cm]?[jt]sx?|py|sh|c|cc|cpp|rb)$/,
  /[._-]tests?\.(py|go|rs|sh|c|cc|cpp|rb|exs)$|_spec\.rb$|(^|\/)tests?\.(py|rs|sh|c|cc|cpp|[cm]?[jt]s)$|\.bats$/,
  /(^|\/)(Test[A-Z]\w*|\w+(Tests?|TestCase|IT))\.(java|kt)$/,
);

export const SNAPSHOT = anyOf(
  /(^|\/)(__snapshots__|goldens?|expected)\/|\.(snap|snapshot|ambr|golden|expected)$|\.(approved|expected|golden)\./,
  /(^|\/)expected([._-][^/]*)?\.(txt|out|json|csv|tsv|xml|html|ya?ml)$/,
);

const TEST_SUPPORT = anyOf(
  /(^|\/)(tests?|__tests__|__mocks__|(__)?fixtures(__)?|test[-_]?(data|utils?|helpers?|support)|e2e)\//i,
  /^spec\/.*\.(rb|[cm]?[jt]sx?)$|(^|\/)(setup[-_.]?tests?|tests?[-_.]?(setup|utils?|helpers?))\.\w+$/i,
  /(^|[/._-])(test[-_]?(cases|data|vectors)|fixtures?)\.(json|ya?ml|csv|txt)$/i,
  /(^|\/)(jest|vitest)[.-](setup|teardown)\.\w+$|(^|\/)conftest\.py$/,
);

/** Tests, and the helpers, fixtures and snapshots that go with them. */
export function isTestPath(path: string): boolean {
  if (/(^|\/)src\/main\/(java|kotlin|resources)\//.test(path)) return false;
  return TEST_NAME.test(path) || SNAPSHOT.test(path) || TEST_SUPPORT.test(path);
}

/** A name such as `src/commands/test.js` or `app/test_runner.py`, which only the content can settle. */
export function mayBeProduct(path: string): boolean {
  if (!languageOf(path) || /\.(test|spec)\.|_test\.go$/.test(path)) return false;
  return TEST_NAME.test(path) && !TEST_SUPPORT.test(path);
}

export type Language = "javascript" | "python" | "go" | "rust" | "java";

const EXTENSIONS: [Language, RegExp][] = [
  ["javascript", /\.[cm]?[jt]sx?$/],
  ["python", /\.py$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.(java|kt)$/],
];

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];
}

const wordsOf = (name: string) => name.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();

const JUDGING =
  /(^|[^a-z])(self|run|unit|type)?(tests?|check(s|er)?|verif(y|ier)|validate|lint|assert|grader?|judge|eval(uate)?|ci|smoke|bench(mark)?|accept(ance)?|e2e|holdout|compare|score|audit|gate)([^a-z]|$)/;
const PRODUCING =
  /^(pre|post)?(all|build|compile|bundle|gen|generate|codegen|make|main|__main__|app|index|cli|server?|start|dev|migrate|install|setup|deploy|clean|manage|solution|solve)([^a-z]|$)/;

/** What the name of a script, a make target or a file says of its job. */
export function roleByName(name: string): "judge" | "product" | "unknown" {
  if (JUDGING.test(wordsOf(name))) return "judge";
  return PRODUCING.test(wordsOf(posix.basename(name))) ? "product" : "unknown";
}
