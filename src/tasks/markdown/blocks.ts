import { type Line, linesUnder } from "../../goal/input/markdown.ts";
import { OPEN_QUESTIONS } from "../open-questions.ts";
import { isFieldLine } from "./body.ts";
import { headingId, isBareNumber, readLabel } from "./label.ts";

/** The box or heading that starts a task, and the lines that belong to it. */
export interface Block {
  head: Line;
  body: Line[];
}

interface Section extends Block {
  parent: Section | undefined;
  id: string | null;
}

// A single space is a slip, not nesting.
export const NESTING = 2;

export function findBlocks(all: Line[]): Block[] {
  const questions = new Set(linesUnder(all, OPEN_QUESTIONS));
  const lines = all.filter((line) => !questions.has(line));
  const blocks = headingBlocks(lines);
  const taken = new Set(blocks.flatMap((block) => block.body));
  const boxes = boxBlocks(lines.filter((line) => !taken.has(line)));
  return [...blocks, ...boxes].sort((a, b) => a.head.start - b.head.start);
}

function headingBlocks(lines: Line[]): Block[] {
  const sections = sectionsOf(lines).filter((section) => section.id !== null || section.head.box);
  const boxed = sections.filter(hasOwnBoxes);
  // A heading with no box is a task too if it is in a series of them. Skipping it would lose work.
  const series = new Set(boxed.map(seriesOf));
  const candidates = sections.filter((section) =>
    hasBoxes(section) ? hasOwnBoxes(section) : series.has(seriesOf(section)),
  );
  const holders = new Set<Section>();
  for (const section of candidates) for (let above = section.parent; above; above = above.parent) holders.add(above);
  return candidates.filter((section) => !holders.has(section));
}

function sectionsOf(lines: Line[]): Section[] {
  const sections: Section[] = [];
  let open: Section[] = [];
  for (const line of lines) {
    if (line.level > 0) open = open.filter((section) => section.head.level < line.level);
    for (const section of open) section.body.push(line);
    if (line.level === 0) continue;
    const section = { head: line, body: [], parent: open.at(-1), id: headingId(line.text, line.level) };
    sections.push(section);
    open.push(section);
  }
  return sections;
}

function hasBoxes({ head, body }: Section): boolean {
  return head.box !== null || body.some((line) => line.box);
}

/** Under a numbered heading, boxes with ids of their own are the tasks. */
function hasOwnBoxes({ head, body, id }: Section): boolean {
  if (head.box) return head.text !== "";
  const first = body.find((line) => line.box);
  return first !== undefined && !(isBareNumber(id ?? "") && readLabel(first.text).id !== null);
}

function seriesOf({ head, id, parent }: Section): string {
  const letters = /^\D*/.exec(id ?? "")?.[0].toLowerCase();
  return `${head.level} ${letters || parent?.head.start}`;
}

function boxBlocks(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | null = null;
  for (const line of lines) {
    if (open && belongsTo(open, line)) open.body.push(line);
    else if (line.kind === "item" && line.box && line.text) {
      open = { head: line, body: [] };
      blocks.push(open);
    } else open = null;
  }
  return blocks;
}

function belongsTo({ head, body }: Block, line: Line): boolean {
  if (line.kind === "heading") return false;
  if (line.kind === "blank" || line.indent >= head.indent + NESTING) return true;
  const above = body.at(-1);
  if (line.kind === "code" || line.kind === "comment") return above?.kind === line.kind || line.text === "";
  return above?.kind !== "blank" && !line.box && isFieldLine(line);
}
