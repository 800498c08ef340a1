import { Field } from "./field.ts";
import { failAt, placeOf, type Source, show } from "./text.ts";

export const MAX_DEPTH = 100;

// As a prototype, this makes "__proto__" a key like any other, and is faster than none.
const NO_KEYS = Object.create(null);

/** A value of a JSON or YAML file, with where it is written. Numbers and booleans stay text, so `1.10` stays itself. */
export interface Node {
  value: unknown;
  start: number;
  end: number;
  /** Where its key starts; for an item of a list, where it starts itself. */
  keyStart: number;
  /** Null for a scalar or an alias. */
  children: Map<string | number, Node> | null;
}

interface Open {
  node: Node & { children: Map<string | number, Node> };
  key: Node | null;
}

/** Builds nodes from a parser's events. Inside a map, keys and values take turns. */
export class TreeBuilder {
  root: Node = { value: null, start: 0, end: 0, keyStart: 0, children: null };
  readonly #source: Source;
  readonly #open: Open[] = [];

  constructor(source: Source) {
    this.#source = source;
  }

  get current(): Node | undefined {
    return this.#open.at(-1)?.node;
  }

  leaf(value: unknown, start: number, end: number): Node {
    return this.#add({ value, start, end, keyStart: start, children: null });
  }

  open(kind: "list" | "map", start: number): void {
    if (this.#open.length >= MAX_DEPTH) failAt(this.#source, start, `this is nested more than ${MAX_DEPTH} deep.`);
    const value = kind === "list" ? [] : Object.create(NO_KEYS);
    const node = { value, start, end: start, keyStart: start, children: new Map() };
    this.#add(node);
    this.#open.push({ node, key: null });
  }

  close(end: number): void {
    const closed = this.#open.pop();
    if (closed) closed.node.end = end;
  }

  #add(node: Node): Node {
    const parent = this.#open.at(-1);
    if (!parent) this.root = node;
    else if (Array.isArray(parent.node.value)) parent.node.children.set(parent.node.value.push(node.value) - 1, node);
    else if (parent.key) this.#addPair(parent, parent.key, node);
    else if (typeof node.value === "string") parent.key = node;
    else failAt(this.#source, node.start, "expected a key. If this is meant as text, put it in quotes.");
    return node;
  }

  #addPair(parent: Open, key: Node, node: Node): void {
    const name = String(key.value);
    // Keys such as "//" and "_comment" stand in for comments, and repeat.
    if (parent.node.children.has(name) && !/^[/#_]/.test(name)) {
      failAt(this.#source, key.start, `the key ${show(name)} is given twice. Keep one.`);
    }
    node.keyStart = key.start;
    parent.node.children.set(name, node);
    (parent.node.value as Record<string, unknown>)[name] = node.value;
    parent.key = null;
  }
}

/** The tree's value, with errors that name the file and the line. */
export function fieldOf(root: Node, source: Source): Field {
  return new Field(root.value, (keyPath) => {
    const node = keyPath.reduce((parent: Node, step) => parent.children?.get(step) ?? parent, root);
    return placeOf(source, node.keyStart);
  });
}
