import { linesUnder, listItems, markdownLines } from "./markdown.ts";

const HEADING = /^(?:acceptance(?:[\s_-]+(?:criteria|criterion|tests?))?|[验驗]收(?:标准|標準|条件|條件)?)$/i;

/** The list items under an objective's "Acceptance" headings. The reviewer must find evidence for each. */
export function acceptanceLines(objective: string): string[] {
  return listItems(linesUnder(markdownLines(objective), HEADING));
}
