import { linesUnder, listItems, markdownLines } from "../goal/input/markdown.ts";
import { decodeText } from "../goal/input/text.ts";

export const OPEN_QUESTIONS = /^(?:(?:open|unresolved)[\s_-]+questions?|(?:待确认|待解决|开放)的?问题)$/i;

/** The items under a plan's "Open questions" heading, without those that are ticked or say "None". */
export function openQuestions(bytes: Uint8Array): string[] {
  const lines = linesUnder(markdownLines(decodeText(bytes)), OPEN_QUESTIONS);
  return listItems(lines.map((line) => (line.box?.ticked ? { ...line, kind: "blank" } : line))).filter(
    (item) => !/^[(*_]*(?:none|n\/a|无)[).。*_]*$/i.test(item),
  );
}
