import { distance } from "fastest-levenshtein";

/** A name without its letter case and separators, so that `pause_on`, `Pause-On` and `pauseOn` are equal. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

/** The known word that `word` is likely a slip for, or null if none is close. */
export function nearest(word: string, known: Iterable<string>): string | null {
  const typed = fold(word);
  let best: string | null = null;
  let fewestEdits = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const folded = fold(candidate);
    const allowed = Math.max(2, Math.floor(folded.length / 3));
    const overlaps =
      Math.min(typed.length, folded.length) >= 3 && (folded.startsWith(typed) || typed.startsWith(folded));
    const edits = Math.min(distance(typed, folded), overlaps ? allowed : Number.POSITIVE_INFINITY);
    if (edits <= allowed && edits < folded.length && edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

/** The end of an error about an unknown word: the nearest known one, else all of them. */
export function suggestion(word: string, known: readonly string[]): string {
  const near = nearest(word, known);
  return near === null ? `Use one of: ${known.join(", ")}.` : `Did you mean "${near}"?`;
}
