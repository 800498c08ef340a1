const indentOf = (line: string) => line.search(/\S/);

/** The index after the block that starts at this line: the lines indented under it, and its closing bracket. */
export function blockEnd(lines: string[], start: number): number {
  const indent = indentOf(lines[start] ?? "");
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? "";
    if (indentOf(line) < indent || (indentOf(line) === indent && !/^\s*[)\]}]/.test(line))) break;
  }
  return end;
}

/** The index of the first of `stops` from `start` that is outside all brackets, in code without strings or comments. */
export function nextOutsideBrackets(code: string, start: number, stops: string): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const character = code.charAt(at);
    if (depth === 0 && stops.includes(character)) return at;
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && --depth < 0) return at;
  }
  return code.length;
}

/** The text with each match turned to spaces, so that positions stay as they were. */
export function blanked(text: string, pattern: RegExp): string {
  return text.replace(pattern, (match) => " ".repeat(match.length));
}

export interface Span {
  start: number;
  end: number;
}

/** The text with each span replaced. Spans must not overlap. */
export function spliced(text: string, edits: (Span & { text: string })[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start);
  const parts = sorted.map((edit, at) => text.slice(sorted[at - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(sorted.at(-1)?.end ?? 0);
}
