/** One line of a Markdown text, with the offsets that an edit in place needs. */
export interface Line {
  start: number;
  /** Before the line end. */
  end: number;
  /** In columns; a tab is four. */
  indent: number;
  kind: "blank" | "text" | "item" | "heading" | "rule" | "code" | "comment";
  /** A heading's level, else 0. */
  level: number;
  /** Without indentation, bullet, heading mark or box. */
  text: string;
  /** What stands between the brackets of a checkbox. */
  box: { start: number; end: number; ticked: boolean } | null;
  /** Opens a code fence or a comment that is never closed. */
  unclosed: boolean;
}

const MARKER = /^(?:(#{1,6})(?:\s+|$)|[-*+•](?:\s+|(?=\[))|\d{1,9}(?:[.)]\s+|、\s*))/;
const BOX = /^\[(\s{0,3}([xX✓✔]|[/~!?>-])?\s{0,3})\](?![(])\s*/;
const FENCE = /^(?:[-*+]\s+|\d{1,9}[.)]\s+)?(`{3,}(?=[^`]*$)|~{3,})/;

/** Lines are read one by one, since a full parser gives no offsets and takes a stray space for structure. */
export function markdownLines(text: string): Line[] {
  const lines: Line[] = [];
  let hidden: { opener: Line; closes: (content: string) => boolean } | null = null;
  for (const { 0: raw, index } of text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)) {
    const content = raw.trim();
    const line = plainLine(raw, index);
    if (hidden) {
      line.kind = hidden.opener.kind;
      if (hidden.closes(content)) hidden = null;
    } else {
      const fence = FENCE.exec(content)?.[1];
      if (fence) {
        line.kind = "code";
        hidden = { opener: line, closes: (later) => later.startsWith(fence) && /^(`+|~+)$/.test(later) };
      } else if (content.startsWith("<!--")) {
        line.kind = "comment";
        if (!content.includes("-->")) hidden = { opener: line, closes: (later) => later.includes("-->") };
      } else if (content) readMarker(line, index + raw.indexOf(content), lines);
    }
    lines.push(line);
  }
  if (hidden) hidden.opener.unclosed = true;
  return lines;
}

function plainLine(raw: string, start: number): Line {
  const text = raw.trim();
  const indent = raw.slice(0, raw.indexOf(text)).replaceAll("\t", "    ").length;
  const kind = text ? "text" : "blank";
  return { start, end: start + raw.length, indent, kind, level: 0, text, box: null, unclosed: false };
}

function readMarker(line: Line, offset: number, earlier: Line[]): void {
  if (/^(?:[-*_][-*_ ]{2,}|={3,})$/.test(line.text)) {
    line.kind = "rule";
    const above = earlier.at(-1);
    const isUnderline = /^[-=]+$/.test(line.text) && (earlier.at(-2)?.kind ?? "blank") === "blank";
    if (isUnderline && above?.kind === "text" && above.indent < 2) {
      above.kind = "heading";
      above.level = line.text.startsWith("=") ? 1 : 2;
    }
    return;
  }
  const [marker, hashes] = MARKER.exec(line.text) ?? [];
  if (marker === undefined || (hashes && line.indent > 3)) return;
  line.kind = hashes ? "heading" : "item";
  line.level = hashes?.length ?? 0;
  const [box = "", inside, sign = ""] = BOX.exec(line.text.slice(marker.length)) ?? [];
  line.text = line.text.slice(marker.length + box.length);
  if (inside === undefined) return;
  const start = offset + marker.length + 1;
  line.box = { start, end: start + inside.length, ticked: /[xX✓✔]/.test(sign) };
}

/** The lines under each heading, or label such as `**Acceptance:**`, whose words match. */
export function linesUnder(lines: Line[], title: RegExp): Line[] {
  let section: Line | null = null;
  let hasItems = false;
  return lines.filter((line, index) => {
    const isLabel = line.kind === "text" && line.indent < 2;
    if (section && ends(section, line, hasItems && isLabel && lines[index - 1]?.kind === "blank")) section = null;
    hasItems = section !== null && (hasItems || line.kind === "item");
    if (section) return true;
    if ((line.level > 0 || isLabel) && line.text.length < 100 && title.test(wordsOf(line.text))) section = line;
    return false;
  });
}

/** A heading's section runs to the next heading of its rank; a label's to any heading, or to prose after its list. */
function ends(section: Line, line: Line, isProseAfterList: boolean): boolean {
  if (section.level > 0) return line.level > 0 && line.level <= section.level;
  return line.level > 0 || isProseAfterList;
}

/** A heading without its number, emphasis, emoji or remark in brackets. */
function wordsOf(heading: string): string {
  return heading.replace(/^[一二三四五六七八九十]+、|[(（].*/g, "").replace(/^\P{L}+|\P{L}+$/gu, "");
}

/** The list items among these lines, nested ones too, each with its wrapped lines joined. */
export function listItems(lines: Line[]): string[] {
  const items: string[] = [];
  let isInItem = false;
  for (const { kind, text } of lines) {
    if (kind === "item") items.push(text);
    else if (kind === "text" && isInItem) items.push(`${items.pop()} ${text}`);
    isInItem = kind === "item" || (kind === "text" && isInItem);
  }
  return items.filter(Boolean);
}
