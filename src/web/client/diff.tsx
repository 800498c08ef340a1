import { diffWordsWithSpace } from "diff";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { DiffFile, DiffRow, DiffView } from "../model.ts";
import { count, Fold, useSome } from "./parts.tsx";

const OPEN_FILES = 8;
const ROW_CLASSES = { "+": "added", "-": "removed", "@": "break", " ": "same" };
/** Lines that differ by more words than this are not versions of each other. */
const MOST_EDITS = 16;

export function Diff({ diff: { files, gap } }: { diff: DiffView }) {
  const [shown, more] = useSome(files, 50);
  return (
    <div class="diff">
      {gap && <p class="callout warn">{gap}</p>}
      {files.length === 0 && !gap && <p class="note">No file changed.</p>}
      {shown.map((file, index) => (
        <Fold key={file.path + file.note} class="file" open={index < OPEN_FILES} label={<FileHeading {...file} />}>
          <Rows rows={file.rows} />
        </Fold>
      ))}
      {more}
    </div>
  );
}

function FileHeading({ path, note, added, removed }: DiffFile) {
  return (
    <>
      <code>{path}</code> <span class="quiet">{note}</span>
      <span class="counts">
        <span class="good">+{count(added)}</span> <span class="bad">−{count(removed)}</span>
      </span>
    </>
  );
}

function Rows({ rows }: { rows: DiffRow[] }) {
  const [shown, more] = useSome(rows, 120, 500);
  const body = useMemo(() => {
    const marked = changedWords(shown);
    return shown.map(([mark, before, after, text], index) => (
      <tr key={index} class={ROW_CLASSES[mark]}>
        <td>{before}</td>
        <td>{after}</td>
        <td>{mark === "@" ? "" : mark}</td>
        <td>{marked.get(index) ?? text}</td>
      </tr>
    ));
  }, [rows, shown.length]);
  return (
    <>
      <table>
        <tbody>{body}</tbody>
      </table>
      {more}
    </>
  );
}

/** Where some lines replace as many others, marks the words that differ in each pair. By row. */
function changedWords(rows: DiffRow[]): Map<number, ComponentChildren> {
  const marked = new Map<number, ComponentChildren>();
  const marks = rows.map(([mark]) => mark).join("");
  for (const { index: start, 1: gone = "", 2: come = "" } of marks.matchAll(/(-+)(\+*)/g)) {
    for (let old = start; gone.length === come.length && old < start + gone.length; old++) {
      const now = old + gone.length;
      const parts = diffWordsWithSpace(rows[old]?.[3] ?? "", rows[now]?.[3] ?? "", { maxEditLength: MOST_EDITS });
      if (!parts) continue;
      const side = (other: "added" | "removed") =>
        parts
          .filter((part) => !part[other])
          .map(({ value, added, removed }, index) => (added || removed ? <mark key={index}>{value}</mark> : value));
      marked.set(old, side("added")).set(now, side("removed"));
    }
  }
  return marked;
}
