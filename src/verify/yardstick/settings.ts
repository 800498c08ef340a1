import { posix } from "node:path";
import { anyOf, captures } from "../patterns.ts";
import { parseTable, valueAt } from "../tables.ts";
import type { Start } from "./start.ts";

const FILES = [
  ...["package.json", "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", ".coveragerc", "pom.xml"],
  ...[".mocharc.json", ".mocharc.js", ".mocharc.cjs", ".c8rc.json", ".nycrc", ".nycrc.json", "jest.config.json"],
  ...["jest", "vitest", "vite"].flatMap((tool) =>
    ["js", "mjs", "cjs", "ts", "mts"].map((end) => `${tool}.config.${end}`),
  ),
];
const JEST_SETUP =
  /\b(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment|testRunner)["']?\s*:\s*(\[[^\]]*\]|[^,]*)/g;
const MOCHA_SETUP = /\b(?:require|file)["']?\s*:\s*(\[[^\]]*\]|[^,]*)/g;

const MEASURES_TESTS = anyOf(
  /fail[-_]under|check-?coverage|coverageThreshold|\bthresholds\b|test-coverage-(lines|branches|functions)/i,
  /-coverprofile|go test .*-cover|jacoco|tarpaulin|llvm-cov|stryker|mutmut|cargo mutants/,
);
const PICKS_TESTS =
  /\.py::|\s(-run|--test-name-pattern|--testNamePattern|-Dtest)[ =]|\b(jest|vitest)\b.* -t |pytest.* -k |\bgrep\b.*\s[^\s"']*test/;

/** The runners' settings at the top of the project, as they were at the start. */
export async function runnerSettings(start: Start): Promise<{ text: string; setupFiles: string[] }> {
  const texts = await start.texts(FILES);
  const text = [...texts.values()].join("\n");
  const mocha = [...texts].map(([name, content]) => {
    if (name === "package.json") return JSON.stringify(valueAt(parseTable(content), "mocha") ?? {});
    return name.startsWith(".mocharc") ? content : "";
  });
  const values = [...captures(text, JEST_SETUP), ...captures(mocha.join("\n"), MOCHA_SETUP)].join("\n");
  const setupFiles = captures(values, /["'](?:<rootDir>\/)?([\w./-]+\.[cm]?[jt]sx?)["']/g);
  return { text, setupFiles: setupFiles.map((file) => posix.normalize(file)) };
}

/** Whether the checks measure coverage or pick tests by name, and so may fail for want of a new test. */
export function asksForTests(commands: string, settings: string): boolean {
  return PICKS_TESTS.test(commands) || MEASURES_TESTS.test(`${commands}\n${settings}`);
}
