import { InputError } from "../goal/errors.ts";
import { decodeInput, encodeLike, type Source } from "../goal/input/text.ts";
import { parseYaml } from "../goal/input/yaml.ts";
import { DataDocument } from "./data/document.ts";
import { parseJson } from "./data/json.ts";
import { applyEdits, type Document, type Draft, type Edit } from "./entry.ts";
import { identify, type Listed } from "./identity.ts";
import { readMarkdown } from "./markdown/document.ts";

/** A valid task list. Each edit gives a new one, read again from its bytes, so a bad edit is never written. */
export class TaskFile {
  readonly bytes: Buffer;
  readonly source: Source;
  readonly document: Document;
  readonly byId: Map<string, Listed>;

  constructor(bytes: Uint8Array, name: string) {
    this.bytes = Buffer.from(bytes);
    this.source = { name, text: decodeInput(bytes, name) };
    this.document = readDocument(this.source);
    this.byId = identify(this.document.entries, this.source);
  }

  edited(edits: Edit[]): TaskFile {
    if (edits.length === 0) return this;
    return new TaskFile(encodeLike(this.bytes, applyEdits(this.source.text, edits)), this.source.name);
  }

  marked(marks: ReadonlyMap<string, boolean>): TaskFile {
    const wanted = [...this.byId.values()].map(({ task, entry }) => ({
      task,
      entry,
      done: marks.get(task.id) ?? task.done,
    }));
    const marked = this.edited(wanted.flatMap(({ task, entry, done }) => (done === task.done ? [] : entry.mark(done))));
    if (wanted.every(({ task, done }) => marked.byId.get(task.id)?.task.done === done)) return marked;
    throw new InputError(`${this.source.name}: one task cannot be marked alone. Give each a done mark of its own.`);
  }

  appended(drafts: Draft[]): TaskFile {
    if (drafts.length === 0) return this;
    const longer = this.edited([this.document.append(drafts)]);
    if (longer.byId.size === this.byId.size + drafts.length) return longer;
    throw new InputError(`Cannot add the task to ${this.source.name} in the form of its last task. Edit the file.`);
  }
}

function readDocument(source: Source): Document {
  if (/\.json[c5]?$/i.test(source.name)) return new DataDocument(source, parseJson(source), true);
  if (/\.ya?ml$/i.test(source.name)) return new DataDocument(source, parseYaml(source), false);
  return readMarkdown(source);
}
