import { anyOf, captures } from "../patterns.ts";
import { blockEnd } from "./blocks.ts";
import { type Language, languageOf } from "./paths.ts";

/** Ways for one test file to reach the tests in others. */
const MEDDLING: Record<Language, RegExp> = {
  javascript: anyOf(
    /\bprocess\.(exit|reallyExit|on|once|kill)\b|\.only\b|\bonly: |require\.cache|\beval\(|expect\.extend|mochaHooks/,
    /\b(Object|Reflect)\.(assign|set|definePropert\w+)\((assert|expect|global|require|\w+\.prototype)|syncBuiltinESM/,
    /\b(write|append|copy|rm|unlink|rename)\w*\(.*(\.(test|spec)\.|\btests?\/|node_modules)/,
  ),
  python: anyOf(
    /(?<!monkeypatch\.)\b(setattr|exec|vars|globals)\(|__setattr__|\bsys\.modules\b|\b_exit\(|pytest\.exit|\batexit\b|import builtins|__builtins__/,
    /\bpytest_\w+ *[(=]|\b_pytest\b|collect_ignore|def load_tests|__(code|dict)__|patch.*\.start\(|MonkeyPatch\(|\.session\b.*\b(items|testsfailed)|pluginmanager/,
  ),
  go: /^func (TestMain|init)\(|\b(os|syscall)\.Exit\(|\bflag\.(Set|Lookup)\(|go:linkname|^var _ = /m,
  rust: /macro_rules! *(debug_)?(assert|panic)|\bexit\(|\bctor\b|link_section/,
  java: /System\.exit|\.halt\(|setAccessible\(|TestExecutionListener|System\.setProperty/,
};

/** Whether this code, added to the tests, could change how the old ones are judged. `file` is all of its file. */
export function meddles(path: string, code: string, file = code): boolean {
  const language = languageOf(path);
  if (!language) return false;
  if (MEDDLING[language].test(code)) return true;
  if (path.endsWith("conftest.py") && /\bautouse\b/.test(code)) return true;
  const imports = file.match(/^[ \t]*(import|from) .*|^.*= *(require|await import)\(/gm) ?? [];
  const shared = new Set(["assert", "expect", "global", "globalThis", "require", "__import__"]);
  for (const name of imports.join(" ").split(/[^\w$]+/)) shared.add(name);
  const assigned = code.matchAll(/(?<![\w$.])([\w$]+)((?:\([^()\n]*\))?(?:\.[\w$]+|\[[^\]\n]*\])+) *=(?![=>])/g);
  return [...assigned].some(
    ([, root = "", rest = ""]) => rest.includes(".prototype") || (shared.has(root) && !/^\.env/.test(rest)),
  );
}

const DECLARATION =
  /^\s*(?:(?:export|async|pub|public|private|static) )*(?:(?:test|it|describe|suite)(?:\.each\(.*\))?\(\s*(["'`].*?["'`]),|(?:def|class|func|function|fn|void) +(\w+))/;
const IMPORT = /^(import .*|from \S+ import .*|use .*;|const .* = require\(.*|\t"[\w./-]+")$/;
const ANNOTATION = /^\s*(@|#\[)/;
const RUNS_BY_ITSELF = /^(set_?up|tear_?down|before|after|run$|assert|fail|__)/i;

/** The code that `after` adds, if it only adds whole tests, functions and imports to `before`; otherwise null. */
export function addedCode(before: string, after: string): string | null {
  const linesOf = (text: string) => text.split("\n").filter((line) => !/^\s*($|\/\/ |# )/.test(line));
  const old = linesOf(before).filter((line) => !IMPORT.test(line));
  const known = new Set(before.split(/\W+/));
  const lines = linesOf(after);
  const kept: string[] = [];
  const added: string[] = [];
  for (let at = 0; at < lines.length; ) {
    let head = at;
    while (ANNOTATION.test(lines[head] ?? "")) head = blockEnd(lines, head);
    const [, title, name] = DECLARATION.exec(lines[head] ?? "") ?? [];
    const isNew = title
      ? !before.includes(title)
      : name !== undefined && !known.has(name) && !RUNS_BY_ITSELF.test(name);
    const end = isNew ? blockEnd(lines, head) : head + 1;
    for (const line of lines.slice(at, end)) {
      if (isNew) added.push(line);
      else if (!IMPORT.test(line)) kept.push(line);
    }
    at = end;
  }
  const code = added.join("\n");
  const sameRest = kept.join("\n") === old.join("\n");
  return sameRest && keepsImports(before, after) && !/\bautouse\b|@Before|@After/.test(code) ? code : null;
}

/** Whether each name that the old code uses still comes from where it did. */
function keepsImports(before: string, after: string): boolean {
  const importsOf = (text: string) => text.split("\n").filter((line) => IMPORT.test(line));
  const wordsOf = (text: string) => captures(text, /([\w$./-]+)/g);
  const sourceOf = (line: string) =>
    /["'](.*)["']|^(?:from|import|use) (?:static )?([\w.]+)/.exec(line)?.slice(1).join("");
  const old = importsOf(before);
  const used = new Set(before.split(/\W+/));
  const sources = new Set(importsOf(after).map(sourceOf));
  const rebinds = (line: string) => {
    const had = new Set(old.filter((other) => sourceOf(other) === sourceOf(line)).flatMap(wordsOf));
    const names = wordsOf(line.replace(/["'].*["']|^from \S+|\b(import|from|const|require|use|as|static|type)\b/g, ""));
    return names.some((name) => used.has(name) && !had.has(name));
  };
  return old.every((line) => sources.has(sourceOf(line))) && !importsOf(after).some(rebinds);
}
