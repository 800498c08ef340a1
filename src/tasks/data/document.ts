import { InputError } from "../../goal/errors.ts";
import type { Field } from "../../goal/input/field.ts";
import { type Source, show } from "../../goal/input/text.ts";
import { fieldOf, type Node } from "../../goal/input/tree.ts";
import type { Document, Draft, Edit, Entry, Mark } from "../entry.ts";
import { filled, type Part, type Parts, partsOf } from "./keys.ts";
import { Layout, type Pair } from "./layout.ts";
import { isStatusKey, opposite, saysDone } from "./marks.ts";
import { readContent } from "./task.ts";

interface KeyedMark extends Mark {
  key: string;
  /** The value as it is written, with its quotes. */
  written: string;
}

/** A task list in JSON or YAML. */
export class DataDocument implements Document {
  readonly entries: Entry[];
  readonly branchName: string | null;
  readonly #text: string;
  readonly #isJson: boolean;
  readonly #layout: Layout;
  readonly #list: Node;
  /** How the file spells things, taken from the last task that has each. */
  readonly #seen: Parts = {};
  readonly #statusWords = new Map<boolean, string>();
  #lastMarks: KeyedMark[] = [];

  constructor(source: Source, root: Node, isJson: boolean) {
    this.#text = source.text;
    this.#isJson = isJson;
    this.#layout = new Layout(source.text, isJson);
    const top = fieldOf(root, source);
    const parts = top.isMap ? partsOf(top) : {};
    const list = findList(top, parts, source.name);
    this.#list = root.children?.get(list.step ?? -1) ?? root;
    this.branchName = filled(parts.branch)[0]?.text("a branch's name") ?? null;
    this.entries = list.items().map((item, index) => this.#readEntry(item, this.#list.children?.get(index)));
  }

  append(drafts: Draft[]): Edit {
    return this.#layout.addItems(
      this.#list,
      drafts.map((draft) => this.#pairsOf(draft)),
    );
  }

  #readEntry(item: Field, node: Node | undefined): Entry {
    if (!item.isMap) item.fail(`expected a task with keys such as "title", but got ${show(item.value)}.`);
    if (!node?.children) item.fail("a task that is an alias cannot be marked done. Write it out.");
    const parts = partsOf(item);
    Object.assign(this.#seen, parts);
    const marks: KeyedMark[] = [];
    for (const [key, field] of parts.mark ?? []) {
      // A key that was merged in from an anchor has no place of its own.
      const { start, end } = node.children.get(key) ?? { start: -1, end: -1 };
      marks.push({ key, start, end, done: saysDone(key, field), written: this.#text.slice(start, end) });
    }
    this.#learn(marks);
    const mark = (done: boolean) => this.#mark(node, marks, done);
    return Object.assign(readContent(item, parts), { start: node.start, marks, marksAreSteps: false, mark });
  }

  #learn(marks: KeyedMark[]): void {
    if (marks.length > 0) this.#lastMarks = marks;
    for (const { key, done, written } of marks) {
      const isUsual = done ? /^["']?\p{L}/u.test(written) : /^["']?(?:pending|to.?do|open|not.started)/i.test(written);
      if (isStatusKey(key) && isUsual) this.#statusWords.set(done, written);
    }
  }

  #mark(task: Node, marks: KeyedMark[], done: boolean): Edit[] {
    if (marks.length === 0) return this.#markPairs(done).map((pair) => this.#layout.addKey(task, pair));
    return marks.flatMap((mark) => {
      if (mark.done === done) return [];
      const text = this.#spell(mark, done);
      if (mark.start < 0) return this.#layout.addKey(task, [mark.key, text]);
      return { start: mark.start, end: mark.end, text: mark.written ? text : ` ${text}` };
    });
  }

  #spell({ key, written }: Pick<KeyedMark, "key" | "written">, done: boolean): string {
    const known = isStatusKey(key) && this.#statusWords.get(done);
    if (known) return known;
    const word = opposite(written.replace(/["']/g, ""), key, done);
    const quote = /^["']/.exec(written)?.[0] ?? (this.#isJson && !/^(?:true|false|0|1)$/.test(word) ? '"' : "");
    return quote + word + quote;
  }

  #markPairs(done: boolean): Pair[] {
    const marks =
      this.#lastMarks.length > 0 ? this.#lastMarks : [{ key: this.#isJson ? "passes" : "completed", written: "" }];
    return marks.map((mark) => [mark.key, this.#spell(mark, done)]);
  }

  #pairsOf({ id, title, description, criteria, commands, priority, dependsOn }: Draft): Pair[] {
    const layout = this.#layout;
    const pairs: Pair[] = [];
    const add = (part: Part, usualKey: string, written: string) =>
      pairs.push([this.#seen[part]?.[0]?.[0] ?? usualKey, written]);
    if (id !== null) add("id", "id", this.#hasBareIds() && /^[1-9]\d*$/.test(id) ? id : layout.quote(id));
    if (this.#seen.title || description) add("title", "title", layout.quote(title));
    else add("description", "description", layout.quote(title));
    if (description) add("description", "description", layout.quote(description));
    if (criteria.length > 0) add("criteria", "acceptanceCriteria", layout.list(criteria));
    if (commands.length > 0) add("checks", "checks", layout.list(commands));
    if (priority !== null) add("priority", "priority", String(priority));
    if (dependsOn.length > 0) add("dependsOn", "dependsOn", layout.list(dependsOn));
    return [...pairs, ...this.#markPairs(false)];
  }

  #hasBareIds(): boolean {
    const id = this.#list.children?.get(0)?.children?.get(this.#seen.id?.[0]?.[0] ?? "id");
    return /\d/.test(this.#text.charAt(id?.start ?? -1));
  }
}

function findList(top: Field, parts: Parts, name: string): Field {
  const named = top.isList ? [top] : filled(parts.list);
  const [list, second] = named.filter((field) => field.isList && field.items().length > 0);
  second?.fail(`there are two task lists, this and ${show(list?.step)}. Keep one, or rename the other.`);
  if (list) return list;
  const other = named.find((field) => !field.isList);
  other?.fail(`expected a list of tasks, but got ${show(other.value)}.`);
  const why = named.length > 0 ? "its list is empty" : 'it has no list named "userStories", "stories" or "tasks"';
  throw new InputError(`${name} has no tasks: ${why}. Add some, or make a list with "goal plan".`);
}
