import type { Node } from "../../goal/input/tree.ts";
import { type Edit, insertion, lineBefore, lineEndOf } from "../entry.ts";

/** A key, and its value as it is to be written. */
export type Pair = [key: string, written: string];

/** Adds keys and items to a JSON or YAML text, laid out like their neighbours. */
export class Layout {
  readonly #text: string;
  readonly #isJson: boolean;
  readonly #lineEnd: string;

  constructor(text: string, isJson: boolean) {
    this.#text = text;
    this.#isJson = isJson;
    this.#lineEnd = lineEndOf(text);
  }

  quote(text: string): string {
    const isPlain = /^\p{L}[\p{L}\p{N} ./_-]*$/u.test(text) && !/^(?:null|true|false|yes|no|on|off)$| $/i.test(text);
    if (isPlain && !this.#isJson) return text;
    // YAML allows fewer raw characters than JSON, and both read these escapes.
    const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
  }

  list(texts: string[]): string {
    return `[${texts.map((text) => this.quote(text)).join(", ")}]`;
  }

  addKey(map: Node, pair: Pair): Edit {
    const last = lastChild(map);
    if (this.#isFlow(map)) return insertion(last.end, `,${this.#gapBefore(last.keyStart) || " "}${this.#pair(pair)}`);
    return insertion(this.#endOfLine(map.end), this.#lineEnd + this.#indentOf(last) + this.#pair(pair));
  }

  addItems(list: Node, items: Pair[][]): Edit {
    const last = lastChild(list);
    if (this.#isFlow(list)) {
      const gap = this.#gapBefore(last.start) || " ";
      return insertion(last.end, items.map((pairs) => `,${gap}${this.#flowMap(pairs, last)}`).join(""));
    }
    const margin = lineBefore(this.#text, list.start);
    const write = (pairs: Pair[]) => (this.#isFlow(last) ? this.#flowMap(pairs, last) : this.#blockMap(pairs, margin));
    return insertion(
      this.#endOfLine(list.end),
      items.map((pairs) => `${this.#lineEnd}${margin}- ${write(pairs)}`).join(""),
    );
  }

  #flowMap(pairs: Pair[], like: Node): string {
    const inside = this.#gapBefore(like.children?.values().next().value?.keyStart ?? like.start);
    const written = pairs.map((pair) => this.#pair(pair)).join(`,${inside || " "}`);
    return `{${inside}${written}${this.#gapBefore(like.end - 1)}}`;
  }

  #blockMap(pairs: Pair[], margin: string): string {
    return pairs.map((pair) => this.#pair(pair)).join(`${this.#lineEnd}${margin}  `);
  }

  #pair([key, written]: Pair): string {
    return `${this.quote(key)}: ${written}`;
  }

  #isFlow(node: Node): boolean {
    return /[[{]/.test(this.#text.charAt(node.start));
  }

  /** A line end and the indentation, if only that precedes the offset; else a space or nothing. */
  #gapBefore(offset: number): string {
    let start = offset;
    while (/[ \t]/.test(this.#text.charAt(start - 1))) start--;
    const spaces = this.#text.slice(start, offset);
    return /[\r\n]/.test(this.#text.charAt(start - 1)) ? this.#lineEnd + spaces : spaces.slice(0, 1);
  }

  #indentOf(child: Node): string {
    return lineBefore(this.#text, child.keyStart).replace(/\S/g, " ");
  }

  #endOfLine(offset: number): number {
    const rest = /[^\r\n]*/y;
    rest.lastIndex = offset;
    return offset + (rest.exec(this.#text)?.[0].length ?? 0);
  }
}

function lastChild(node: Node): Node {
  return [...(node.children?.values() ?? [])].at(-1) ?? node;
}
