import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  SCALAR_STYLE,
  type ScalarEvent,
} from "js-yaml";
import { failAt, MAX_INPUT_BYTES, type Source, show, withPlainSpaces } from "./text.ts";
import { type Node, TreeBuilder } from "./tree.ts";
import { type Parsed, readEvents } from "./yaml-events.ts";

const INDENT_AND_KEY = /^[ \t\u00A0-]*(?:\w[\w-]*:[ \u00A0]*)?/gm;
const QUOTE_IT = "If it is meant as text, put it in quotes.";

export function parseYaml({ name, text }: Source): Node {
  const source = { name, text: withPlainSpaces(text, INDENT_AND_KEY) };
  return new YamlReader(source, readEvents(source)).read();
}

class YamlReader {
  readonly #source: Source;
  readonly #parsed: Parsed;
  readonly #tree: TreeBuilder;
  readonly #anchors = new Map<string, { value: unknown; size: number }>();
  readonly #open: { anchor: string; isFlow: boolean; aliasedBefore: number }[] = [];
  /** The end, in the file, of the last thing read. */
  #cursor = 0;
  #aliased = 0;

  constructor(source: Source, parsed: Parsed) {
    this.#source = source;
    this.#parsed = parsed;
    this.#tree = new TreeBuilder(source);
  }

  read(): Node {
    for (const event of this.#parsed.events) {
      if (event.type === EVENT_ID.DOCUMENT) continue;
      if (event.type === EVENT_ID.POP) this.#close();
      else if (event.type === EVENT_ID.ALIAS) this.#alias(event);
      else this.#node(event);
    }
    return this.#tree.root;
  }

  #node(event: Extract<Event, { tagStart: number }>): void {
    const { text, origin } = this.#parsed;
    // YAML drops the "!" of `! grep x` without a word, which would turn a check into its opposite.
    if (event.tagStart >= 0 && !/^!![a-z]+$/.test(text.slice(event.tagStart, event.tagEnd))) {
      failAt(this.#source, origin(event.tagStart), `YAML reads a leading "!" as a tag. ${QUOTE_IT}`);
    }
    if (!this.#tree.current && this.#tree.root.value !== null) {
      if (event.type === EVENT_ID.SCALAR && event.valueStart < 0) return;
      failAt(this.#source, this.#cursor, 'a second YAML document follows. Remove its "---" line.');
    }
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.SCALAR) {
      const { value, start, end } = this.#scalar(event);
      if (anchor) this.#anchors.set(anchor, { value, size: end - start });
      this.#cursor = end;
    } else {
      const isFlow = event.style === COLLECTION_STYLE.FLOW && /[[{]/.test(text.charAt(event.start));
      this.#tree.open(event.type === EVENT_ID.SEQUENCE ? "list" : "map", origin(event.start));
      this.#open.push({ anchor, isFlow, aliasedBefore: this.#aliased });
      this.#cursor = origin(event.start) + Number(isFlow);
    }
  }

  #scalar(event: ScalarEvent): Node {
    const { text, origin } = this.#parsed;
    if (event.valueStart < 0) {
      const colon = /^[ \t]*:/.exec(this.#source.text.slice(this.#cursor, this.#cursor + 80))?.[0] ?? "";
      return this.#tree.leaf(null, this.#cursor + colon.length, this.#cursor + colon.length);
    }
    const value = getScalarValue(text, event);
    const quote = Number(event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED);
    const isNull = event.style === SCALAR_STYLE.PLAIN && /^(null|~)$/i.test(value);
    const end = text.slice(0, event.valueEnd + quote).trimEnd().length;
    return this.#tree.leaf(isNull ? null : value, origin(Math.min(event.valueStart - quote, end)), origin(end));
  }

  #alias({ anchorStart, anchorEnd }: AliasEvent): void {
    const { text, origin } = this.#parsed;
    const name = text.slice(anchorStart, anchorEnd);
    const start = origin(anchorStart - 1);
    const target =
      this.#anchors.get(name) ?? failAt(this.#source, start, `YAML reads ${show(`*${name}`)} as an alias. ${QUOTE_IT}`);
    this.#aliased += target.size;
    if (this.#aliased > MAX_INPUT_BYTES) failAt(this.#source, start, "the aliases repeat too much. Use fewer.");
    this.#cursor = origin(anchorEnd);
    this.#tree.leaf(target.value, start, this.#cursor);
  }

  #close(): void {
    const node = this.#tree.current;
    const open = this.#open.pop();
    if (!node || !open) return;
    if (open.isFlow) this.#passBracket();
    this.#tree.close(this.#cursor);
    if (node.children?.has("<<")) mergeKeys(node.value as Record<string, unknown>);
    const size = node.end - node.start + this.#aliased - open.aliasedBefore;
    if (open.anchor) this.#anchors.set(open.anchor, { value: node.value, size });
  }

  /** The parser does not say where a `[…]` or `{…}` ends. */
  #passBracket(): void {
    const commentOrBracket = /#.*|[\]}]/g;
    commentOrBracket.lastIndex = this.#cursor;
    while (commentOrBracket.exec(this.#source.text)?.[0].startsWith("#"));
    this.#cursor = Math.max(this.#cursor, commentOrBracket.lastIndex);
  }
}

function mergeKeys(map: Record<string, unknown>): void {
  for (const defaults of [map["<<"]].flat()) {
    if (typeof defaults !== "object") continue;
    for (const [key, value] of Object.entries(defaults ?? {})) if (!(key in map)) map[key] = value;
  }
  delete map["<<"];
}
