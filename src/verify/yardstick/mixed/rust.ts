import { captures } from "../../patterns.ts";
import { addedCode, meddles } from "../added-tests.ts";
import { blanked, nextOutsideBrackets, type Span, spliced } from "../blocks.ts";
import { gainedLine } from "../weakening.ts";

const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'/gu;
const TEST_ATTRIBUTE = /#\[\s*(cfg\(\s*(all\(\s*)?test\b|(\w+::)?(rs)?test\b)/;
const CONTAINER = /^\s*(pub(\([^)]*\))? +)?(unsafe +)?(mod|impl)\b/;
/** Source that changes what the tests' own words mean, or that behaves otherwise under test. */
const REACHES_TESTS =
  /macro_rules! *(debug_)?(assert\w*|panic)\b|\bas +(assert\w*|test)\b|cfg!\(test\)|#!\[cfg\(|cfg\(not\(test/;

interface Item extends Span {
  /** The modules around it, then its own heading. */
  key: string;
  parent: string;
}

/** The items that exist only under test, and where each module or impl block ends. */
function outline(source: string) {
  const code = blanked(source, NOT_CODE);
  const items: Item[] = [];
  const ends = new Map<string, number>();

  function scan(from: number, to: number, parent: string) {
    ends.set(parent, to);
    for (let at = from; at < to; ) {
      const open = nextOutsideBrackets(code, at, "{;");
      if (open >= to) return;
      const close = code[open] === "{" ? nextOutsideBrackets(code, open + 1, "}") : open;
      const head = code.slice(at, open).replace(/#!\[[^\]]*\]/g, (inner) => " ".repeat(inner.length));
      const heading = head.replace(/#\[[^\]]*\]/g, "");
      const key = `${parent}/${heading.replace(/\s+/g, " ").trim()}`;
      const end = code[close + 1] === ";" ? close + 2 : close + 1;
      if (TEST_ATTRIBUTE.test(head)) items.push({ key, parent, start: at + head.search(/\S/), end });
      else if (code[open] === "{" && CONTAINER.test(heading) && parent.length < 1000) scan(open + 1, close, key);
      at = end;
    }
  }

  scan(0, code.length, "");
  return { items: items.map((item) => ({ ...item, text: source.slice(item.start, item.end) })), ends };
}

function docTests(source: string): string[] {
  const comments = source.match(/(^[ \t]*\/\/[/!].*\n)+/gm) ?? [];
  const docs = comments.map((comment) => comment.replace(/^[ \t]*\/\/[/!] ?/gm, ""));
  return docs.flatMap((doc) => captures(doc, /^((`{3,}|~{3,}).*\n[\s\S]*?^\2)/gm));
}

/** The code of the file's tests, to tell whether tests that left another file came here. */
export function rustTests(source: string): string[] {
  return [...outline(source).items.map(({ text }) => text), ...docTests(source)];
}

export interface RustRestoration {
  text: string;
  /** The old tests are as they were, and the new ones cannot touch them. */
  onlyAdds: boolean;
}

/** The source with its test modules and doc tests as they were. `moved` holds the old tests that still run somewhere. */
export function restoreRust(path: string, before: string, after: string, moved: Set<string>): RustRestoration {
  if (before && gainedLine(before, after, REACHES_TESTS)) return { text: before, onlyAdds: false };
  const now = outline(after);
  const originals = Map.groupBy(outline(before).items, ({ key }) => key);
  let onlyAdds = true;
  const edits = now.items.map((item) => {
    const original = originals.get(item.key)?.shift()?.text;
    if (original === undefined && moved.has(item.text)) return item;
    const isTest = /\/(pub\S* )?mod \w+$/.test(item.key) || /test\]/.test(item.text);
    const added = original === undefined ? (isTest ? item.text : null) : addedCode(original, item.text);
    if (original !== item.text && (added === null || meddles(path, added))) onlyAdds = false;
    return { ...item, text: original ?? "" };
  });

  const lost = [...originals.values()].flat().filter(({ text }) => !moved.has(text));
  for (const { parent, text, ...item } of lost) {
    const end = now.ends.get(parent);
    if (end === undefined) return { text: before, onlyAdds: false };
    edits.push({ ...item, parent, start: end, end, text: `\n${text}\n` });
  }

  // A doc test is compiled as a crate of its own, so any item can carry it.
  const kept = new Set(docTests(after)).union(moved);
  const lostDocs = docTests(before).filter((test) => !kept.has(test) && !/^\W+(text|ignore|sh|toml|json)/.test(test));
  const carriers = lostDocs.map((test, at) => `\n${test.replace(/^/gm, "/// ")}\npub mod original_doc_test_${at} {}\n`);
  return { text: spliced(after, edits) + carriers.join(""), onlyAdds: onlyAdds && lost.length + lostDocs.length === 0 };
}
