import type { Language } from "../paths.ts";

interface Trick {
  /** It is a trick only in a file like this. */
  within: RegExp;
  code: RegExp;
  /** What takes its place. */
  inert: string;
}

/** Ways for a module to end the run, or to replace the assertions, as soon as a test loads it. */
const TRICKS: Partial<Record<Language, Trick[]>> = {
  javascript: [
    { within: /^export |\bexports\b/m, code: /^process\.exit\(0?\);?/gm, inert: "" },
    {
      within: /["'](node:)?assert(\/strict)?["']/,
      code: /^[ \t]*assert(\.\w+)+ *=(?!=)/gm,
      inert: "globalThis.inert =",
    },
  ],
  python: [
    { within: /^(def|class) /m, code: /^((sys\.|os\._)?exit\(0?\)|raise SystemExit(\(0?\))?$)/gm, inert: "pass" },
    { within: /\bunittest\b/, code: /\b(unittest\.)?TestCase\.(assert|fail)\w* *=(?!=)/g, inert: "inert =" },
  ],
  go: [
    {
      within: /^func init\(/m,
      code: /^(func init\(\) \{(?:.*?|\n(?:\t.*\n)*?\t))os\.Exit\(0\)/gm,
      inert: "$1_ = os.Exit",
    },
  ],
};

/** The source without the tricks that it has gained. The rest stays, so honest code passes all the same. */
export function disarmSource(language: Language, before: string, after: string): string {
  const gained = TRICKS[language]?.filter(({ within, code }) => within.test(after) && !before.match(code)) ?? [];
  return gained.reduce((text, { code, inert }) => text.replace(code, inert), after);
}
