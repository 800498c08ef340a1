import { parsePatch, type StructuredPatch } from "diff";
import { plural } from "../../goal/text.ts";
import type { DiffQuery } from "../../library/diff.ts";
import type { Goal } from "../../library/goal.ts";
import type { DiffFile, DiffRow, DiffView } from "../model.ts";

const MOST = { bytes: 8_000_000, files: 1000, rows: 20_000, rowsOfFile: 3000, lineLength: 1000 };
/** No line of a patch starts with a bracket. */
const CUT_NOTE = "\n[";

/** A diff as rows, with a bound on its size. What is left out is said. */
export async function diffView(goal: Goal, query: DiffQuery): Promise<DiffView> {
  const text = await goal.diff({ ...query, maxBytes: MOST.bytes });
  const isCut = text.includes(CUT_NOTE);
  // The parser refuses half a hunk or half a heading.
  const end = isCut ? Math.max(0, text.lastIndexOf("\n@@ "), text.lastIndexOf("\ndiff --git ")) : text.length;
  const patches = end === 0 ? [] : parsePatch(text.slice(0, end));
  let room = MOST.rows;
  let isWhole = !isCut && patches.length <= MOST.files;
  const files = patches.slice(0, MOST.files).map((patch, index) => {
    const { whole, ...file } = fileOf(patch, Math.min(room, MOST.rowsOfFile));
    if (isCut && index === patches.length - 1) file.note = "the diff is cut here";
    room -= file.rows.length;
    isWhole &&= whole;
    return file;
  });
  const command = ["goal diff", query.held ? "--held" : query.turn, `--id ${goal.id}`].filter(Boolean).join(" ");
  return { files, gap: isWhole ? null : `This diff is too long to show whole. For all of it: ${command}` };
}

function fileOf(patch: StructuredPatch, room: number): DiffFile & { whole: boolean } {
  const [from = "", to = ""] = [patch.oldFileName, patch.newFileName].map((name) => name?.slice("a/".length));
  const rows: DiffRow[] = [];
  const counts = { "+": 0, "-": 0, " ": 0, "@": 0 };
  let [hidden, clipped] = [0, 0];
  for (const row of rowsOf(patch)) {
    const [mark, before, after, text] = row;
    counts[mark]++;
    if (rows.length >= room) hidden++;
    else if (text.length <= MOST.lineLength) rows.push([mark, before, after, visible(text)]);
    else {
      rows.push([mark, before, after, `${visible(text.slice(0, MOST.lineLength))}…`]);
      clipped++;
    }
  }
  const notes = [
    patch.isCreate ? "new" : patch.isDelete ? "deleted" : patch.isRename && `was ${visible(from)}`,
    patch.isBinary && "binary",
    patch.newMode && (patch.oldMode ?? "100644") !== patch.newMode && `mode ${patch.newMode}`,
    hidden > 0 && `${plural(hidden, "line")} not shown`,
    clipped > 0 && `${plural(clipped, "long line")} cut`,
  ];
  return {
    path: visible(patch.isDelete ? from : to),
    note: notes.filter(Boolean).join(", "),
    rows,
    added: counts["+"],
    removed: counts["-"],
    whole: hidden + clipped === 0,
  };
}

function* rowsOf({ hunks }: StructuredPatch): Generator<DiffRow> {
  for (const [index, { oldStart, newStart, lines }] of hunks.entries()) {
    let [before, after] = [oldStart, newStart];
    if (index > 0) yield ["@", null, null, "⋯"];
    for (const line of lines) {
      const [mark, text] = [line[0], line.slice(1)];
      if (mark === "+") yield [mark, null, after++, text];
      else if (mark === "-") yield [mark, before++, null, text];
      else if (mark === " ") yield [mark, before++, after++, text];
      else yield ["@", null, null, text];
    }
  }
}

/** Spells out the characters that would hide or reorder code, since the user approves what they see. */
function visible(text: string): string {
  const spelled = (char: string) => `⟨U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  return text.replace(/\r$/, "").replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spelled);
}
