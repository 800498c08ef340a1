import { type Line, markdownLines } from "../goal/input/markdown.ts";
import { decodeText, encodeLike } from "../goal/input/text.ts";
import { applyEdits } from "./entry.ts";
import { headingId } from "./markdown/label.ts";

const STATUS = /^[*_]{0,2}status[*_:：\s]{1,8}(planning[_ -])?complete[*_.]{0,3}$/i;

/** How many `STATUS: COMPLETE` and `STATUS: PLANNING_COMPLETE` lines a file has, outside code fences. */
export function statusLines(bytes: Uint8Array): { complete: number; planningComplete: number } {
  const { complete, planningComplete } = findStatusLines(decodeText(bytes));
  return { complete: complete.length, planningComplete: planningComplete.length };
}

/** The file without its `STATUS: COMPLETE` lines. Every other byte stays. */
export function withoutCompleteStatus(bytes: Uint8Array): Buffer {
  const text = decodeText(bytes);
  if (encodeLike(bytes, text).equals(bytes)) return encodeLike(bytes, withoutComplete(text));
  // Latin-1 carries the bytes of any other encoding through unchanged.
  return Buffer.from(withoutComplete(Buffer.from(bytes).toString("latin1")), "latin1");
}

function withoutComplete(text: string): string {
  const edits = findStatusLines(text).complete.map(({ start, end }) => {
    return { start, end: end + (text.startsWith("\r\n", end) ? 2 : 1), text: "" };
  });
  return applyEdits(text, edits);
}

function findStatusLines(text: string): { complete: Line[]; planningComplete: Line[] } {
  const found = { complete: [] as Line[], planningComplete: [] as Line[] };
  let isUnderTask = false;
  for (const line of markdownLines(text)) {
    if (line.kind === "heading") isUnderTask = headingId(line.text, line.level) !== null;
    const [status, planning] = ((line.kind === "text" || line.kind === "heading") && STATUS.exec(line.text)) || [];
    if (status === undefined) continue;
    // "Status: complete" inside one task speaks of that task.
    const isOfOneTask = (isUnderTask || line.indent >= 2) && status !== status.toUpperCase();
    if (planning) found.planningComplete.push(line);
    else if (!isOfOneTask) found.complete.push(line);
  }
  return found;
}
