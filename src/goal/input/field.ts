import { InputError } from "../errors.ts";
import { fold, suggestion } from "./nearest.ts";
import { show } from "./text.ts";

export type KeyPath = (string | number)[];

/** Names the place of a value for a message, such as "GOAL.md:4" or "--max-turns". */
export type Where = (keyPath: KeyPath) => string;

const BOOLEANS = new Map([
  ...["true", "yes", "y", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "off", "0"].map((word) => [word, false] as const),
]);

/** A value from outside, with its place. Each reading gives a typed value or an error that names the place. */
export class Field {
  readonly value: unknown;
  /** Its key or index in the value that holds it. */
  readonly step: string | number | undefined;
  readonly #parent: Field | undefined;
  readonly where: Where;

  constructor(value: unknown, where: Where, parent?: Field, step?: string | number) {
    this.value = value;
    this.#parent = parent;
    this.step = step;
    this.where = where;
  }

  get path(): KeyPath {
    return this.#parent && this.step !== undefined ? [...this.#parent.path, this.step] : [];
  }

  get place(): string {
    return this.where(this.path);
  }

  get isAbsent(): boolean {
    return this.value === null || this.value === undefined;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get isMap(): boolean {
    return typeof this.value === "object" && !this.isAbsent && !this.isList && !(this.value instanceof Date);
  }

  fail(problem: string): never {
    const { place } = this;
    const key = this.path.findLast((step) => typeof step === "string");
    const isNamed = key === undefined || place.startsWith("-") || place.includes(key) || problem.includes(show(key));
    throw new InputError(isNamed ? `${place}: ${problem}` : `${place}: ${show(key).slice(1, -1)}: ${problem}`);
  }

  /** The text as it was given, which may be empty. */
  verbatim(expected = "text"): string {
    if (!["string", "number", "boolean"].includes(typeof this.value)) {
      const fix = this.isList || this.isMap ? " If it is meant as text, put it in quotes." : "";
      this.fail(`expected ${expected}, but got ${show(this.value)}.${fix}`);
    }
    const text = String(this.value);
    return text.includes("\0") ? this.fail(`${show(text)} holds a NUL character. Remove it.`) : text;
  }

  text(expected = "text"): string {
    return this.verbatim(expected).trim() || this.fail(`expected ${expected}, but it is empty.`);
  }

  /** True or false in any usual spelling; undefined for anything else. */
  get truth(): boolean | undefined {
    return typeof this.value === "object" ? undefined : BOOLEANS.get(String(this.value).trim().toLowerCase());
  }

  boolean(): boolean {
    return this.truth ?? this.fail(`expected true or false, but got ${show(this.value)}.`);
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    const text = this.text(words.join(" or "));
    const word = words.find((known) => fold(known) === fold(text));
    return word ?? this.fail(`unknown value ${show(text)}. ${suggestion(text, words)}`);
  }

  /** Runs a parser that knows nothing of places, and adds the place to its error. */
  parsed<Value>(parse: (value: unknown) => Value): Value {
    try {
      return parse(this.value);
    } catch (error) {
      if (error instanceof InputError) this.fail(error.message);
      throw error;
    }
  }

  /** One value stands for a list of one. */
  items(): Field[] {
    return Array.isArray(this.value) ? Array.from(this.value, (item, index) => this.#child(index, item)) : [this];
  }

  entries(): [key: string, field: Field][] {
    if (!this.isMap) this.fail(`expected keys with values, but got ${show(this.value)}.`);
    const map = this.value as Record<string, unknown>;
    return Object.keys(map).map((key) => [key, this.#child(key, map[key])]);
  }

  /** The values of known keys, however each is spelt. A key with no value is left out; any other key is an error. */
  keys<Key extends string>(known: readonly Key[], advise?: (key: string) => string | null): { [K in Key]?: Field } {
    const fields: { [K in Key]?: Field } = {};
    for (const [spelt, field] of this.entries()) {
      const key =
        known.find((candidate) => fold(candidate) === fold(spelt)) ??
        field.fail(`unknown key ${show(spelt)}. ${advise?.(spelt) ?? suggestion(spelt, known)}`);
      if (field.isAbsent) continue;
      if (fields[key]) field.fail(`the key ${show(spelt)} is given twice. Keep one.`);
      fields[key] = field;
    }
    return fields;
  }

  #child(step: string | number, value: unknown): Field {
    return new Field(value, this.where, this, step);
  }
}

/** Drops the keys whose value is undefined, so that merging cannot overwrite a value with nothing. */
export function present<Shape extends object>(object: Shape): Shape {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Shape;
}
