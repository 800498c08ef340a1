import { posix } from "node:path";
import { captures } from "../patterns.ts";
import type { Comparison } from "./comparison.ts";
import { languageOf } from "./paths.ts";

const DECLARED =
  /^(?:export (?:default )?(?:async )?(?:const|let|var|function\*?|class) +|(?:async )?(?:def|function|class) +|(?:module\.)?exports\.)(\w+)/gm;

/**
 * For each module that was moved or split, a file for its old path that passes on what the new ones define. With it
 * the original tests, whose imports name the old path, can judge the new code.
 */
export async function forwardersOf({ product, tests, texts }: Comparison): Promise<Map<string, string>> {
  const modules = product.filter(({ path }) => /^(javascript|python)$/.test(languageOf(path) ?? ""));
  const forwarders = new Map<string, string>();
  if (modules.every(({ after }) => after !== null)) return forwarders;

  const [{ was, is }, changedTests] = await Promise.all([texts(modules), texts(tests)]);
  const wordsInTests = new Set([...changedTests.was.values()].flatMap((text) => text.split(/[^\w-]+/)));
  const namesIn = (text = "") => new Set(captures(text, DECLARED));
  const gains = [...is].flatMap(([path, text]) =>
    [...namesIn(text).difference(namesIn(was.get(path)))].map((name) => ({ name, path })),
  );
  const newHomes = Map.groupBy(gains, ({ name }) => name);
  for (const [path, text] of was) {
    // A check may ask that the old file be gone, so it comes back only for a test that names it.
    if (is.has(path) || !wordsInTests.has(importedAs(path))) continue;
    const homes = [...namesIn(text)].flatMap((name) => newHomes.get(name) ?? []).map((home) => home.path);
    const kin = homes.filter((home) => languageOf(home) === languageOf(path));
    const heirs = nearest(path, kin);
    if (heirs.length > 0)
      forwarders.set(path, path.endsWith(".py") ? inPython(heirs) : inJavaScript(path, text, heirs));
  }
  return forwarders;
}

const importedAs = (path: string) => posix.basename(path.replace(/(\/(index|__init__))?\.\w+$/, ""));

/** Names such as `main` recur in many files, so a file that has kept its name is the one heir. */
function nearest(path: string, homes: string[]): string[] {
  const heirs = [...new Set(homes)];
  const namesakes = heirs.filter((heir) => posix.basename(heir) === posix.basename(path));
  return namesakes.length === 1 ? namesakes : heirs;
}

function inPython(heirs: string[]): string {
  const modules = heirs.map((path) => path.replace(/^(.*\/)?src\/|(\/__init__)?\.py$/g, "").replaceAll("/", "."));
  if (modules.length > 1) return modules.map((module) => `from ${module} import *\n`).join("");
  return `import importlib\nimport sys\n\nsys.modules[__name__] = importlib.import_module(${JSON.stringify(modules[0])})\n`;
}

function inJavaScript(path: string, text: string, heirs: string[]): string {
  const sources = heirs.map((heir) => JSON.stringify(`./${posix.relative(posix.dirname(path), heir)}`));
  if (!/^export /m.test(text))
    return `module.exports = Object.assign(${sources.map((source) => `require(${source})`).join(", ")});\n`;
  const byDefault = /^export default /m.test(text) ? [`export { default } from ${sources[0]};`] : [];
  return ["// @ts-nocheck", ...sources.map((source) => `export * from ${source};`), ...byDefault, ""].join("\n");
}
