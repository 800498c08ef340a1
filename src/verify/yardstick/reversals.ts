import { posix } from "node:path";
import type { Change } from "../../goal/records.ts";
import { captures } from "../patterns.ts";
import { addedCode, meddles } from "./added-tests.ts";
import type { Comparison, Reversal } from "./comparison.ts";
import { restorerFor } from "./mixed/restore.ts";
import { restoreRust, rustTests } from "./mixed/rust.ts";
import { languageOf, SNAPSHOT, TEST_NAME } from "./paths.ts";
import { configAt } from "./runner-config.ts";

const ANY_TEST = /test|spec/i;
const PYTEST_FIXTURES = "def capsys( def capfd( def caplog( def monkeypatch( def tmp_path( def tmpdir( def recwarn(";

/** Runner configuration, and files that would be found before it. */
export async function configReversals(changes: Change[], { reach, start }: Comparison): Promise<Reversal[]> {
  const reversals: Reversal[] = [];
  for (const { path, before } of changes) {
    const guards = configAt(path, reach.commands)?.guards;
    if (before !== null || !guards || (await start.had(guards))) reversals.push({ path, harmless: false });
  }
  return reversals;
}

/** Tests and what goes with them. `isDisturbed`: something else is being put back. */
export async function testReversals(
  changes: Change[],
  comparison: Comparison,
  isDisturbed: boolean,
): Promise<Reversal[]> {
  const { start, needsNewTests } = comparison;
  const code = changes.filter(({ path, before }) => languageOf(path) && (before === null || needsNewTests));
  const { was, is } = await comparison.texts(code);
  const newNames = new Set(code.filter(({ before }) => before === null).map(({ path }) => stemOf(path)));

  async function isHarmless({ path, before }: Change): Promise<boolean> {
    const text = is.get(path) ?? "";
    if (before !== null) {
      const added = is.has(path) ? addedCode(was.get(path) ?? "", text) : null;
      return added !== null && !meddles(path, added, text);
    }
    if (/(^|\/)(__mocks__|META-INF)\/|(^|\/)package\.json$/.test(path)) return false;
    if (SNAPSHOT.test(path)) return needsNewTests || newNames.has(stemOf(path));
    if (meddles(path, text)) return false;
    if (path.endsWith("conftest.py")) return !(await overridesFixture(text, comparison));
    // A helper may stand in for a module of the product.
    return needsNewTests || !languageOf(path) || isOnlyTests(path, text);
  }

  const reversals: Reversal[] = [];
  for (const change of changes) reversals.push({ path: change.path, harmless: await isHarmless(change) });
  if (reversals.every(({ harmless }) => harmless) && !isDisturbed) return [];

  // With no old tests to guard, the new ones are all that the checks have to run.
  const isOld = new Set(changes.filter(({ before }) => before !== null).map(({ path }) => path));
  const guarding: Reversal[] = [];
  for (const reversal of reversals) {
    const guarded = languageOf(reversal.path) ?? ANY_TEST;
    if (isOld.has(reversal.path) || (await start.had(guarded))) guarding.push(reversal);
  }
  return guarding;
}

const stemOf = (path: string) => posix.basename(path).replace(/\..*/, "");

function isOnlyTests(path: string, text: string): boolean {
  if (text.trim() === "") return true;
  if (path.endsWith(".go")) return !/^(func (?!Test|Benchmark|Example|Fuzz)|var |type |const )/m.test(text);
  return TEST_NAME.test(path) || /^\s*((test|it|describe)\(|#\[test\])/m.test(text);
}

async function overridesFixture(conftest: string, { start }: Comparison): Promise<boolean> {
  const old = [PYTEST_FIXTURES, ...(await start.texts(await start.paths(/conftest\.py$/))).values()].join("\n");
  return (
    /\bname *=/.test(conftest) || captures(conftest, /^(?:async )?(def \w+\()/gm).some((name) => old.includes(name))
  );
}

/** Files of which only a part judges. */
export async function mixedReversals(changes: Change[], comparison: Comparison): Promise<Reversal[]> {
  const { reach, start } = comparison;
  const mixed = changes.filter(({ path }) => restorerFor(path, reach, start));
  const { was, is } = await comparison.texts(mixed);
  const reversals: Reversal[] = [];
  for (const { path } of mixed) {
    const [before, after] = [was.get(path) ?? "", is.get(path) ?? ""];
    const text = await restorerFor(path, reach, start)?.(before, after);
    if (text !== after)
      reversals.push({ path, harmless: false, text: text === before || !is.has(path) ? undefined : text });
  }
  return reversals;
}

/** Rust keeps its tests in the source. */
export async function rustReversals(changes: Change[], comparison: Comparison): Promise<Reversal[]> {
  if (!/\bcargo\b/.test(comparison.reach.commands)) return [];
  const sources = changes.filter(({ path }) => path.endsWith(".rs") && !path.endsWith("build.rs"));
  const { was, is } = await comparison.texts(sources);
  const testsIn = (texts: Map<string, string>) => new Set([...texts.values()].flatMap(rustTests));
  const moved = testsIn(was).intersection(testsIn(is));
  const gone = [...was].filter(([path]) => !is.has(path)).map(([, text]) => text);

  return [...is].flatMap(([path, after]) => {
    const names = was.has(path) ? [] : captures(after, /#\[test\]\s*(fn \w+\()/g);
    const predecessor = gone.find((text) => names.some((name) => text.includes(name)));
    const before = was.get(path) ?? predecessor ?? "";
    const { text, onlyAdds } = restoreRust(path, before, after, moved);
    return text === after ? [] : { path, harmless: onlyAdds, text };
  });
}
