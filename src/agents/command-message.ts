const WINDOW_BYTES = 512 * 1024;
const TAIL_BYTES = 128 * 1024;
const MAX_TAGS = 64;
const NEWLINE = 10;
const MARKS = ["```", "~~~", "</"];
/** A fence, or a signal tag that starts and ends a line. Its content cannot hold another tag or a fence. */
const FENCE_OR_TAG =
  /^[ \t]*(?:(?<fence>`{3,}|~{3,})(?<info>.*)|<(?<tag>promise|ask|wait|verdict)>(?:(?!```|~~~|<\k<tag>>)[\s\S]){0,4000}?<\/\k<tag>>[ \t]*)$/gim;

/**
 * Collects a command's output as its final message, in flat memory. Of a huge output it keeps the start, the end,
 * and the signal tags that stood between them outside code fences.
 */
export class CommandMessage {
  readonly #clean: (text: string) => string;
  readonly #window = Buffer.allocUnsafeSlow(WINDOW_BYTES);
  #length = 0;
  #head: string | null = null;
  #tags = new Set<string>();
  #openFence = "";
  /** Stands for the start of a line that was cut, so that its rest is not read as a line of its own. */
  #lead = "";

  constructor(clean: (text: string) => string) {
    this.#clean = clean;
  }

  push(chunk: Buffer): void {
    for (let from = 0; from < chunk.length; ) {
      if (this.#length === WINDOW_BYTES) this.#condense();
      const copied = chunk.copy(this.#window, this.#length, from);
      this.#length += copied;
      from += copied;
    }
  }

  text(): string {
    const tail = this.#decode(this.#window.subarray(0, this.#length));
    if (this.#head === null) return tail;
    return [this.#head, "[output left out]", ...this.#tags, this.#openFence, tail].join("\n");
  }

  #decode(bytes: Buffer): string {
    return this.#lead + this.#clean(bytes.toString());
  }

  #condense(): void {
    const limit = WINDOW_BYTES - TAIL_BYTES;
    const lineEnd = this.#window.lastIndexOf(NEWLINE, limit - 1) + 1;
    const block = this.#window.subarray(0, lineEnd || limit);
    if (this.#head === null) {
      const text = this.#decode(block);
      this.#scan(text);
      this.#tags.clear();
      this.#head = `${text}\n${this.#openFence}`;
    } else if (MARKS.some((mark) => block.includes(mark))) {
      this.#scan(this.#decode(block));
    }
    this.#lead = lineEnd ? "" : "…";
    this.#window.copyWithin(0, block.length);
    this.#length -= block.length;
  }

  #scan(text: string): void {
    for (const match of text.matchAll(FENCE_OR_TAG)) {
      const { fence, info = "" } = match.groups ?? {};
      if (fence === undefined) {
        if (!this.#openFence) this.#keep(match[0]);
      } else if (!this.#openFence) {
        if (fence.startsWith("~") || !info.includes("`")) this.#openFence = fence;
      } else if (fence.startsWith(this.#openFence) && !info.trim()) {
        this.#openFence = "";
      }
    }
  }

  /** The latest tags are kept, in order, because the last verdict is the one that counts. */
  #keep(tag: string): void {
    // A match is a slice that would hold its whole block in memory.
    const copy = Buffer.from(tag).toString();
    this.#tags.delete(copy);
    this.#tags.add(copy);
    if (this.#tags.size > MAX_TAGS) this.#tags = new Set([...this.#tags].slice(1));
  }
}
