import { InputError } from "../../goal/errors.ts";
import { type Line, markdownLines } from "../../goal/input/markdown.ts";
import { failAt, type Source } from "../../goal/input/text.ts";
import { type Document, type Edit, type Entry, insertion, type Mark } from "../entry.ts";
import { appendBlocks } from "./append.ts";
import { type Block, findBlocks, NESTING } from "./blocks.ts";
import { readBody } from "./body.ts";
import { isBareNumber, readLabel } from "./label.ts";

// A terminal's colour code or a zero-width character, pasted in front of a box or a heading.
const MASKED_MARKER = /^[\p{Cc}\p{Cf}]\S{0,12}\s{0,12}(?:[-*+] \[.\]|#{1,6} )/u;

export function readMarkdown(source: Source): Document {
  const { name, text } = source;
  const lines = markdownLines(text);
  const unclosed = lines.find((line) => line.unclosed);
  if (unclosed && /\[[ xX/]\]/.test(text.slice(unclosed.start))) {
    const what = unclosed.kind === "code" ? "code fence" : "comment";
    failAt(source, unclosed.start, `this ${what} never ends, so it hides the boxes below it. Close it.`);
  }
  const masked = lines.find((line) => line.kind === "text" && MASKED_MARKER.test(line.text));
  if (masked) failAt(source, masked.start, "this line starts with an invisible character that hides it. Remove that.");
  const blocks = findBlocks(lines);
  const last = blocks.at(-1);
  if (!last) {
    throw new InputError(
      `${name} has no tasks: no task list was recognised, such as lines of "- [ ] title". ` +
        `"goal follow ${name}" takes the file as a goal, and "goal plan" makes a list from it.`,
    );
  }

  const firstTick = lines.find((line) => line.box?.ticked)?.box;
  const tick = firstTick && text.slice(firstTick.start, firstTick.end) === "X" ? "X" : "x";
  const entries = blocks.map((block) => entryOf(block, text, tick));
  dropRepeatedNumbers(entries);
  return { entries, branchName: null, append: (drafts) => appendBlocks(text, last, drafts) };
}

function entryOf({ head, body }: Block, text: string, tick: string): Entry {
  const { id, title } = readLabel(head.text);
  const marks = (head.box ? [head] : outermostBoxes(body)).flatMap(({ box }): Mark | [] =>
    box ? { start: box.start, end: box.end, done: box.ticked } : [],
  );
  const mark = (done: boolean): Edit[] => {
    if (marks.length === 0) return [insertion(text.indexOf(head.text, head.start), `[${tick}] `)];
    return marks.filter((box) => box.done !== done).map(({ start, end }) => ({ start, end, text: done ? tick : " " }));
  };
  return { id, title, ...readBody(title, body), group: null, start: head.start, marks, marksAreSteps: !head.box, mark };
}

function outermostBoxes(lines: Line[]): Line[] {
  let parentIndent = Infinity;
  return lines.filter((line) => {
    if (!line.box || line.indent >= parentIndent + NESTING) return false;
    parentIndent = line.indent;
    return true;
  });
}

/** Numbering often starts again in each section, so a number that was used already is no id. */
function dropRepeatedNumbers(entries: Entry[]): void {
  const used = new Set<string>();
  for (const entry of entries) {
    if (entry.id === null || !isBareNumber(entry.id)) continue;
    if (used.has(entry.id)) entry.id = null;
    else used.add(entry.id);
  }
}
