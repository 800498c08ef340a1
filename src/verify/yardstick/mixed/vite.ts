import { blanked, nextOutsideBrackets, type Span, spliced } from "../blocks.ts";
import { gainedLine } from "../weakening.ts";

const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?!["']test["']\s*:)(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)/g;
/** Ways to reach the tests from outside the `test` key. */
const REACHES_TESTS =
  /\.(test|spec)\b|\[["'`]test|\btransform\b *[(:]|^\s*root:|["']?\b(vitest|chai|assert)["']? *:|process\.exit|[{,] *test *[,}]|^\s*test,/;

function testKeys(config: string): Span[] {
  const code = blanked(config, NOT_CODE);
  const spans: Span[] = [];
  for (const { index: start } of code.matchAll(/(?<=[{,]\s{0,200})["']?test["']?\s*:(?!\s*\/)/g)) {
    if (start >= (spans.at(-1)?.end ?? 0)) spans.push({ start, end: nextOutsideBrackets(code, start, ",") });
  }
  return spans;
}

/** Vite's configuration with its `test` key, which is Vitest's, as it was. */
export function restoreViteConfig(before: string, after: string): string {
  const [was, is] = [testKeys(before), testKeys(after)];
  const outside = (text: string, spans: Span[]) =>
    spliced(
      text,
      spans.map((span) => ({ ...span, text: "" })),
    );
  if (is.length < was.length || gainedLine(outside(before, was), outside(after, is), REACHES_TESTS)) return before;
  const originals = was.map(({ start, end }) => before.slice(start, end));
  return spliced(
    after,
    is.map((span, at) => {
      const original = originals[at] ?? "test: {}";
      const now = after.slice(span.start, span.end);
      return { ...span, text: original.trim() === now.trim() ? now : original };
    }),
  );
}
