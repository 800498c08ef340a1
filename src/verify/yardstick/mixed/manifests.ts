import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml, stringify } from "smol-toml";
import { isTable, parseTable, type Table, tableAt, valueAt } from "../../tables.ts";
import { roleByName } from "../paths.ts";
import { commandWeakened } from "../weakening.ts";

type Key = string[];
/** Picks the keys that judge, given both versions. */
type Judging = (was: Table, is: Table) => Key[];

const keys = (...dotted: string[]): Key[] => dotted.map((key) => key.split("."));
const called = (commands: string, ...tools: string[]) => tools.filter((tool) => commands.includes(tool));
const differing = (was: Table, is: Table, judging: Judging) =>
  judging(was, is).filter((key) => !isDeepStrictEqual(valueAt(was, ...key), valueAt(is, ...key)));

function restoreJson(before: string, after: string, judging: Judging): string {
  const [was, is] = [parseTable(before || "{}", parseJsonc), parseTable(after, parseJsonc)];
  if (!was) return after;
  if (!is) return before;
  try {
    const text = differing(was, is, judging).reduce(
      (json, key) => applyEdits(json, modify(json, key, valueAt(was, ...key), {})),
      after,
    );
    // With a key given twice, the edit goes to the first and the last one counts.
    return differing(was, parseTable(text, parseJsonc) ?? {}, judging).length > 0 ? before : text;
  } catch {
    return before;
  }
}

function restoreToml(before: string, after: string, judging: Judging): string {
  const [was, is] = [parseTable(before, parseToml), parseTable(after, parseToml)];
  if (!was) return after;
  if (!is) return before;
  const changed = differing(was, is, judging);
  return changed.length > 0
    ? stringify(changed.reduce((table, key) => withValue(table, key, valueAt(was, ...key)), is))
    : after;
}

function withValue(table: Table, [name = "", ...rest]: Key, value: unknown): Table {
  const inner = rest.length > 0 ? withValue(tableAt(table, name), rest, value) : value;
  return Object.fromEntries(Object.entries({ ...table, [name]: inner }).filter(([, kept]) => kept !== undefined));
}

/** `scripts` are those that the checks reach. One that builds the product may change, as long as it can still fail. */
export function restorePackage(before: string, after: string, scripts: Set<string>, hadTests: boolean): string {
  return restoreJson(before, after, (was, is) => {
    const script = (manifest: Table, name: string) => String(valueAt(manifest, "scripts", name) ?? "");
    const judges = (name: string) =>
      roleByName(name) !== "product" || commandWeakened(script(was, name), script(is, name));
    const runners = hadTests ? keys("jest", "mocha", "ava", "tap", "c8", "nyc") : [];
    const others = scripts.size > 0 ? keys("config", "eslintConfig", "eslintIgnore") : [];
    return [...[...scripts].filter(judges).map((name) => ["scripts", name]), ...runners, ...others];
  });
}

export function restoreTsconfig(before: string, after: string): string {
  return restoreJson(before, after, (was, is) => {
    const options = Object.keys({ ...tableAt(was, "compilerOptions"), ...tableAt(is, "compilerOptions") });
    const strictness = options.filter((name) =>
      /^(strict|no(?!Emit|Lib)|checkJs|exactOptional|useUnknown|allowUn)/.test(name),
    );
    const narrows = (key: string) =>
      is[key] !== undefined && [was[key] ?? "all"].flat().some((entry) => ![is[key]].flat().includes(entry));
    return [
      ...strictness.map((name) => ["compilerOptions", name]),
      ["exclude"],
      ...keys("include", "files").filter(([key = ""]) => narrows(key)),
    ];
  });
}

export function restorePyproject(before: string, after: string, commands: string, hadTests: boolean): string {
  const tools = [
    ...(hadTests ? ["pytest", "coverage", "tox"] : []),
    ...called(commands, "mypy", "ruff", "pyright", "pylint"),
  ];
  return restoreToml(before, after, () => [
    ...tools.map((tool) => ["tool", tool]),
    ...keys("project.entry-points.pytest11"),
  ]);
}

export function restoreSetupCfg(before: string, after: string, commands: string, hadTests: boolean): string {
  const tools = [...(hadTests ? ["tool:pytest", "coverage:"] : []), ...called(commands, "mypy", "flake8")];
  const judges = (section: string) => tools.some((tool) => section.startsWith(`[${tool}`));
  const sections = (text: string) => text.split(/^(?=\[)/m).map((section) => section.trim());
  const [was, is] = [sections(before), sections(after)];
  if (isDeepStrictEqual(was.filter(judges), is.filter(judges))) return after;
  return `${[...is.filter((section) => !judges(section)), ...was.filter(judges)].join("\n\n")}\n`;
}

export function restoreCargoToml(before: string, after: string, commands: string): string {
  return restoreToml(before, after, (was, is) => {
    const switchesOff = (root: Table) =>
      [root.bin].flat().filter((bin) => isTable(bin) && (bin.test === false || bin.harness === false)).length;
    return [
      ...keys("lib.test", "lib.doctest", "lib.harness", "package.autotests", "test", "workspace.default-members"),
      ...["dev", "test"].flatMap((name) => keys(`profile.${name}.debug-assertions`, `profile.${name}.overflow-checks`)),
      ...(switchesOff(is) > switchesOff(was) ? keys("bin") : []),
      ...(commands.includes("clippy") ? keys("lints", "workspace.lints") : []),
    ];
  });
}
