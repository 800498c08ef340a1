import type { TestCounts } from "../../goal/records.ts";

/** Endings of names in `failing` that stand for a whole file or package. Those are in none of the counts. */
export const DID_NOT_LOAD = " (did not load)";
export const RAN_NO_TESTS = " (ran no tests)";

const MAX_NAMES = 100;
const MAX_NAME_LENGTH = 200;

export type Outcome = "passed" | "failed" | "skipped";
export type Counts = Partial<Record<Outcome, number>>;

/** The check whose output is read. */
export interface Run {
  command: string;
  cwd: string;
}

/** Follows one runner's output. It sees every line, also those of other runners, without colours. */
export interface Reader {
  line(text: string): void;
  end?(): void;
}

/** The sum of what the runners reported. Names alone do not show that a runner ran; a call of `count` does. */
export class Tally {
  #counts: Record<Outcome, number> | null = null;
  readonly names = new Set<string>();

  count({ passed = 0, failed = 0, skipped = 0 }: Counts): void {
    this.#counts ??= { passed: 0, failed: 0, skipped: 0 };
    this.#counts.passed += passed;
    this.#counts.failed += failed;
    this.#counts.skipped += skipped;
  }

  name(test: string, ending = ""): void {
    if (this.names.size < MAX_NAMES) this.names.add(detached(test.trim().slice(0, MAX_NAME_LENGTH)) + ending);
  }

  /** Moves what another tally holds into this one. */
  take(other: Tally): void {
    if (other.#counts) this.count(other.#counts);
    for (const name of other.names) if (this.names.size < MAX_NAMES) this.names.add(name);
    other.#counts = null;
    other.names.clear();
  }

  result(): TestCounts | null {
    if (!this.#counts) return null;
    const { passed, failed, skipped } = this.#counts;
    return { passed: Math.max(0, passed), failed: Math.max(0, failed), skipped, failing: [...this.names] };
  }
}

/** The sum of the numbers before these words in a summary such as "1 failed, 2 passed". */
export function numberOf(summary: string, words: string): number {
  const matches = summary.matchAll(new RegExp(`(\\d+) (?:${words})\\b`, "g"));
  return matches.reduce((sum, match) => sum + Number(match[1]), 0);
}

/** A copy, since a slice of a string keeps all of that string alive. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
