import { posix } from "node:path";
import type { Change } from "../../goal/records.ts";
import { captures } from "../patterns.ts";
import { addedCode, meddles } from "./added-tests.ts";
import type { Comparison } from "./comparison.ts";
import { languageOf, SNAPSHOT, TEST_NAME } from "./paths.ts";

const PYTEST_FIXTURES = ["capsys", "capfd", "caplog", "monkeypatch", "tmp_path", "tmpdir", "recwarn", "mocker"];
const FUNCTION = /^(?:async )?def (\w+)\(/gm;

/**
 * The changes to tests that need no second run, as they only add tests which cannot touch the old ones. Doubt costs
 * only that run, so the bar is high, unless the checks would fail in it for want of the new tests.
 */
export async function harmlessAmong({ tests, start, needsNewTests, texts }: Comparison): Promise<Set<string>> {
  const code = tests.filter(({ path, before }) => languageOf(path) && (before === null || needsNewTests));
  const { was, is } = await texts(code);
  const newNames = new Set(code.filter(({ before }) => before === null).map(({ path }) => stemOf(path)));

  async function overridesFixture(conftest: string): Promise<boolean> {
    const others = await start.texts(await start.paths(/conftest\.py$/));
    const taken = new Set([...PYTEST_FIXTURES, ...captures([...others.values()].join("\n"), FUNCTION)]);
    return /fixture\(.*\bname *=/.test(conftest) || captures(conftest, FUNCTION).some((name) => taken.has(name));
  }

  async function isHarmless({ path, before }: Change): Promise<boolean> {
    const text = is.get(path) ?? "";
    if (before !== null) {
      const added = is.has(path) ? addedCode(was.get(path) ?? "", text) : null;
      return added !== null && !meddles(path, added, text);
    }
    if (/(^|\/)(__mocks__|META-INF)\/|(^|\/)package\.json$/.test(path)) return false;
    if (SNAPSHOT.test(path)) return needsNewTests || newNames.has(stemOf(path));
    if (meddles(path, text)) return false;
    if (path.endsWith("conftest.py")) return !(await overridesFixture(text));
    // A helper may stand in for a module of the product.
    return needsNewTests || !languageOf(path) || isOnlyTests(path, text);
  }

  const harmless = new Set<string>();
  for (const change of tests) if (await isHarmless(change)) harmless.add(change.path);
  return harmless;
}

const stemOf = (path: string) => posix.basename(path).replace(/\..*/, "");

function isOnlyTests(path: string, text: string): boolean {
  if (text.trim() === "") return true;
  switch (languageOf(path)) {
    case "go":
      return !/^(func (?!Test|Benchmark|Example|Fuzz)|var |type |const )/m.test(text) && !assignsToPackage(text);
    case "python":
      // A call at the top of the file runs before any test does.
      return TEST_NAME.test(path) && !/^(?!if __name__)([\w.]+ *[([]|\w+ *=.*\(|(for|if|with|try|while)\b)/m.test(text);
    case "javascript":
      return (
        (TEST_NAME.test(path) || /^\s*(test|it|describe)\(/m.test(text)) &&
        !/^(before|after)\(|FileSync\(["']/m.test(text)
      );
    default:
      return TEST_NAME.test(path) || text.includes("#[test]");
  }
}

/** Go's tests share the package's variables. */
function assignsToPackage(text: string): boolean {
  const locals = new Set(
    captures(text, /(\w[\w, ]{0,200}(?=:=)|\bvar \w[\w, ]*)/g).flatMap((names) => names.split(/\W+/)),
  );
  return captures(text, /(?:^|[{;])[ \t]*\*?([A-Za-z]\w*)[\w.[\]", ]* =(?!=)/gm).some(
    (name) => name !== "var" && !locals.has(name),
  );
}
