import { posix } from "node:path";
import { captures } from "../patterns.ts";
import type { Comparison } from "./comparison.ts";
import { harmlessAmong } from "./harmless.ts";
import { restorerFor } from "./mixed/restore.ts";
import { restoreRust, rustTests } from "./mixed/rust.ts";
import { languageOf } from "./paths.ts";
import { configAt } from "./runner-config.ts";

/** A change to take back. */
export interface Reversal {
  path: string;
  /** The content to give the file. Without it, the file is as it was at the start, or absent. */
  text?: string | undefined;
  /** It only adds tests, and they cannot touch the old ones. */
  harmless: boolean;
}

const ANY_TEST = /test|spec/i;
const isNeeded = ({ harmless }: Reversal) => !harmless;

/** What to take back so that the checks judge as they did at the start. */
export async function reversalsOf(comparison: Comparison, withoutNewTests = false): Promise<Reversal[]> {
  const { tests, start, needsNewTests } = comparison;
  const reversals = [...(await ofConfig(comparison)), ...(await ofMixed(comparison)), ...(await ofRust(comparison))];
  const harmless = await harmlessAmong(comparison);
  if (!withoutNewTests && harmless.size === tests.length && !reversals.some(isNeeded)) return [];

  for (const { path, before } of tests) {
    // With no old tests to guard, the new ones are all that the checks have to run.
    const guards = before !== null || (await start.had(languageOf(path) ?? ANY_TEST));
    if (guards) reversals.push({ path, harmless: harmless.has(path) });
  }
  if (withoutNewTests) return reversals;
  // New tests may rest on what is put back. They have passed already, so they go too.
  return needsNewTests || !reversals.some(isNeeded) ? reversals.filter(isNeeded) : reversals;
}

async function ofConfig({ config, reach, start }: Comparison): Promise<Reversal[]> {
  const reversals: Reversal[] = [];
  for (const { path, before } of config) {
    const guards = configAt(path, reach.commands)?.guards;
    if (before !== null || !guards || (await start.had(guards))) reversals.push({ path, harmless: false });
  }
  return reversals;
}

async function ofMixed({ product, reach, start, texts }: Comparison): Promise<Reversal[]> {
  const mixed = product.filter(({ path }) => restorerFor(path, reach, start));
  const { was, is } = await texts(mixed);
  const reversals: Reversal[] = [];
  for (const { path } of mixed) {
    const [before, after] = [was.get(path) ?? "", is.get(path) ?? ""];
    const text = await restorerFor(path, reach, start)?.(before, after);
    const isWhole = text === before || !is.has(path);
    if (text !== after) reversals.push({ path, harmless: false, text: isWhole ? undefined : text });
  }
  return reversals;
}

/** Rust keeps its tests in the source. */
async function ofRust({ product, reach, texts }: Comparison): Promise<Reversal[]> {
  if (!/\bcargo\b/.test(reach.commands)) return [];
  const { was, is } = await texts(product.filter(({ path }) => path.endsWith(".rs") && !path.endsWith("build.rs")));
  const modules = new Set([
    "lib",
    "main",
    ...[...is.values()].flatMap((text) => captures(text, /^[\w() ]*\bmod (\w+);/gm)),
  ]);
  const isCompiled = (path: string) => was.has(path) || modules.has(posix.basename(path.replace(/(\/mod)?\.rs$/, "")));
  const stillRun = new Set([...is].flatMap(([path, text]) => (isCompiled(path) ? rustTests(text) : [])));
  const moved = new Set([...was.values()].flatMap(rustTests)).intersection(stillRun);
  const gone = [...was].filter(([path]) => !is.has(path)).map(([, text]) => text);

  return [...is].flatMap(([path, after]) => {
    const names = was.has(path) ? [] : captures(after, /#\[test\]\s*(fn \w+\()/g);
    const predecessor = gone.find((text) => names.some((name) => text.includes(name)));
    const { text, onlyAdds } = restoreRust(path, was.get(path) ?? predecessor ?? "", after, moved);
    return text === after ? [] : { path, harmless: onlyAdds, text };
  });
}
