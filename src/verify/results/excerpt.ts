import { anyOf } from "../patterns.ts";
import { DID_NOT_LOAD, detached } from "./tally.ts";

const MAX_BYTES = 2000;
const MAX_LINE = 200;
const MAX_NAMES = 8;
const TAIL_LINES = 15;
/** How many lines after a telling one are kept with it. */
const FOLLOWING = 6;

/** Lines that a runner prints for a failure, and no passing test would. */
const FAILURE = anyOf(
  /^\s*(not ok\b|✖ |● (?!Console)|FAIL\b|--- FAIL|E {2,})/,
  /^_{3,} .* _{3,}$|^ {2}\d+\) |panicked at|^panic: |^ERROR: \S+ \(|<<< (FAILURE|ERROR)|^error\[E\d+\]/,
);
const TELLING = anyOf(
  /(Error|Exception)\b|\b(error|fatal|ERROR|FAILED|[Aa]ssertion|[Ee]xpected|not found|No such file)\b/,
  /^\S+\.go:\d+:\d+: |^> {3}/,
);
const NOISE = anyOf(
  /^\s*(at .*(:\d+|\)|\{)$|❯ .*node_modules|node:internal|Node\.js v\d|note: run with `RUST_BACKTRACE)/,
  /^\s*(✔|✓|√|▶|ℹ|ok \d|# Subtest|=== (RUN|PAUSE|CONT|NAME)|--- (PASS|SKIP)|PASS\b|test .* \.\.\. ok$)/,
  /^\s*(duration_ms|type|failureType|code|name|operator|stack|generatedMessage|diff|exitCode|signal):/,
  /^[\s\-=_⎯^~|.{}[\]/\d]*$(?<!\d)|^⎯|^\s*1\.\.\d+$|^# (suites|cancelled|todo|duration_ms)|^\[(INFO|ERROR)\][\s-]*$/,
  /\(node:[\w/]+:\d+:\d+\)$|^\s*(async )?[\w.<>]+ \((file:|\/).*:\d+\)$|^\s+\d+ ?\| |^npm (error|ERR!|notice)\s*$/,
  /^\s*<\/?(\?xml|testsuite|testcase|failure|!--)|^✖ failing tests:|^\[ERROR\] .*(Help 1|re-run Maven|Re-run Maven)/,
);

/** Node's runner names every failing test before it says why any failed. */
const BARE_NAME = /^\s*✖ .* \([\d.]+ms\)$/;

/** Lines that match, with those that follow them, up to the size of an excerpt. */
class Passages {
  readonly lines = new Set<string>();
  #size = 0;
  #following = 0;
  #last = "";

  get full(): boolean {
    return this.#size > MAX_BYTES;
  }

  add(line: string, starts: boolean): void {
    if (starts) this.#following = FOLLOWING + 1;
    if (this.#following === 0 || this.full) return;
    this.#following--;
    if (this.lines.has(line)) return;
    if (BARE_NAME.test(line) && BARE_NAME.test(this.#last)) {
      this.lines.delete(this.#last);
      this.#size -= this.#last.length;
    }
    this.#last = detached(line);
    this.#size += line.length;
    this.lines.add(this.#last);
  }

  interrupt(): void {
    this.#following = 0;
  }

  get open(): boolean {
    return this.#following > 0;
  }
}

/** Picks the telling lines from a stream of output, in constant memory. */
export class Excerpt {
  readonly #failures = new Passages();
  readonly #hints = new Passages();
  readonly #tail: string[] = [];
  #sinceGoTestBegan: string[] = [];

  line(text: string): void {
    const line = text.slice(0, MAX_LINE).replace(/(?![\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
    if (line.trim() === "") return;
    if (/^(=== RUN|\s*(✔|ok \d|--- PASS|ℹ tests|# tests))/.test(line)) {
      this.#sinceGoTestBegan = [];
      this.#failures.interrupt();
      this.#hints.interrupt();
    }
    const isNoise = NOISE.test(text);
    if (!isNoise || /^ℹ (tests|pass|fail) /.test(line)) keepLast(this.#tail, line, TAIL_LINES);
    if (isNoise || this.#failures.full) return;

    const isTelling = TELLING.test(line);
    // go test prints a test's messages before it says that the test failed.
    if (line.includes("--- FAIL")) for (const said of this.#sinceGoTestBegan) this.#failures.add(said, true);
    else if (/^\s+\S+\.go:\d+: /.test(line) || this.#sinceGoTestBegan.length > 0) {
      keepLast(this.#sinceGoTestBegan, line, TAIL_LINES);
    }
    this.#failures.add(
      line,
      FAILURE.test(line) || (isTelling && (this.#failures.open || this.#failures.lines.size > 0)),
    );
    this.#hints.add(line, isTelling);
  }

  ofPass(): string {
    return fit(this.#tail.slice(-4), MAX_BYTES).join("\n");
  }

  /** `notes` come first, then the failing tests, then what the output says of them. */
  ofFailure(notes: string[], failing: string[]): string {
    const names = failing.slice(0, MAX_NAMES).map((name) => `Failing: ${name}`);
    const more = failing.length > MAX_NAMES ? ["Failing: and more"] : [];
    const head = [...fit([...notes, ...names], MAX_BYTES / 3), ...more];
    // The reason that a file did not load comes before the runner's verdict on it.
    const wantsHints = this.#failures.lines.size === 0 || failing.some((name) => name.endsWith(DID_NOT_LOAD));
    const telling = [...new Set([...(wantsHints ? this.#hints.lines : []), ...this.#failures.lines])];
    const tail = this.#failures.lines.size > 0 ? [] : this.#tail.slice(telling.length > 0 ? -4 : 0);
    const room = MAX_BYTES - bytesOf(head);
    const end = fit(tail.toReversed(), telling.length > 0 ? room / 3 : room).reverse();
    const middle = fit(
      telling.filter((line) => !end.includes(line)),
      room - bytesOf(end),
    );
    return [...head, ...middle, ...end].join("\n");
  }
}

function keepLast(lines: string[], line: string, count: number): void {
  if (lines.push(line) > count) lines.shift();
}

function bytesOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

function fit(lines: string[], bytes: number): string[] {
  return lines.filter((_, index) => bytesOf(lines.slice(0, index + 1)) <= bytes);
}
