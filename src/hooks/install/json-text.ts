import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError } from "../../goal/errors.ts";
import { failAt } from "../../goal/input/text.ts";

/**
 * A settings file as its owner wrote it. Removing what was appended gives back the same text, which the parser's own
 * `modify` does not, since it reformats the lines around an edit.
 */
export class JsonText {
  text: string;
  readonly #name: string;
  readonly #indent: string;

  constructor(name: string, text: string) {
    this.#name = name;
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    this.text = text;
  }

  /** The node at a path. It is an error if that is not of the type that is expected. */
  find(path: string[], type?: "object" | "array"): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors);
    const source = { name: this.#name, text: this.text };
    const advice = "Mend the file, which was left as it is.";
    const [error] = errors;
    if (error) failAt(source, error.offset, `this is not valid JSON (${printParseErrorCode(error.error)}). ${advice}`);
    const node = root && findNodeAtLocation(root, path);
    const name = path.length > 0 ? `"${path.join(".")}"` : "the file";
    // An agent reads the last of two, and the parser finds the first.
    if (node?.parent?.parent?.children?.some((other) => other !== node.parent && keyOf(other) === path.at(-1))) {
      failAt(source, node.offset, `${name} is given twice. ${advice}`);
    }
    if (node && type && node.type !== type) failAt(source, node.offset, `${name} should hold an ${type}. ${advice}`);
    return node;
  }

  /** Adds a last item to the array at a path or, with a key, to the object there. */
  append(path: string[], key: string | null, value: unknown): void {
    const parent = this.find(path, key === null ? "array" : "object");
    if (!parent) throw new InputError(`${this.#name} has no "${path.join(".")}".`);
    const depth = path.length + 1;
    const item = (key === null ? "" : `${JSON.stringify(key)}: `) + this.#printed(value, depth);
    const closer = endOf(parent) - 1;
    const at = this.text.slice(0, closer).trimEnd().length;
    const last = parent.children?.at(-1);
    const closing = !last && at === closer ? this.#newLine(depth - 1) : "";
    this.#splice(at, at, this.#newLine(depth) + item + closing);
    if (last) this.#splice(endOf(last), endOf(last), ",");
  }

  replace(node: Node, value: unknown, depth: number): void {
    if (JSON.stringify(getNodeValue(node)) === JSON.stringify(value)) return;
    this.#splice(node.offset, endOf(node), this.#printed(value, depth));
  }

  /** Takes out an array's item, or an object's value with its key. Comments around it stay. */
  remove(node: Node): void {
    const item = node.parent?.type === "property" ? node.parent : node;
    const { parent } = item;
    if (!parent?.children) return;
    const index = parent.children.indexOf(item);
    const [previous, next] = [parent.children[index - 1], parent.children[index + 1]];
    const start = this.text.slice(0, item.offset).trimEnd().length;
    if (next) this.#dropCommaAfter(item);
    const rest = this.text.slice(endOf(item));
    const isAlone = start === parent.offset + 1 && /^\s*[\]}]/.test(rest);
    // A line comment before the item must not swallow what follows it.
    const needsBreak = /\/\/.*$/.test(this.text.slice(previous ? endOf(previous) : parent.offset, start));
    const gap = needsBreak && !/^[ \t]*\r?\n/.test(rest) ? this.#newLine(0) : "";
    this.#splice(start, isAlone ? endOf(parent) - 1 : endOf(item), gap);
    if (previous && !next) this.#dropCommaAfter(previous);
  }

  #dropCommaAfter(node: Node): void {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    this.#splice(scanner.getTokenOffset(), scanner.getPosition(), "");
  }

  #printed(value: unknown, depth: number): string {
    return JSON.stringify(value, null, this.#indent).replaceAll("\n", this.#newLine(depth));
  }

  #newLine(depth: number): string {
    return (this.text.includes("\r\n") ? "\r\n" : "\n") + this.#indent.repeat(depth);
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function keyOf(property: Node): unknown {
  return property.children?.[0]?.value;
}
