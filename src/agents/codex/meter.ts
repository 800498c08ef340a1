import type { Tokens } from "../../goal/records.ts";
import type { UsageEvent } from "../agent.ts";
import { eachCount, NO_TOKENS } from "../tokens.ts";
import type { Counts, ThreadReply } from "./protocol.ts";
import { followRollout } from "./rollout.ts";

/** Counts one turn. Every thread but the main one is a subagent. */
export class Meters {
  readonly #emit: (event: UsageEvent) => void;
  readonly #threads = new Map<string, ThreadMeter>();
  #main: ThreadReply | null = null;
  #subscription = false;

  constructor(emit: (event: UsageEvent) => void) {
    this.#emit = emit;
  }

  begin(main: ThreadReply, subscription: boolean): void {
    this.#main = main;
    this.#subscription = subscription;
    this.of(main.thread.id).follow(main, "end");
  }

  of(threadId: string): ThreadMeter {
    const meter =
      this.#threads.get(threadId) ??
      new ThreadMeter((tokens, model) => {
        const subagent = threadId !== this.#main?.thread.id;
        model ??= this.#main?.model ?? null;
        this.#emit({ type: "usage", tokens, model, subagent, subscription: this.#subscription });
      });
    this.#threads.set(threadId, meter);
    return meter;
  }

  poll(): void {
    for (const meter of this.#threads.values()) meter.poll();
  }
}

/**
 * Counts what one thread spends. The server announces a request's tokens only once its tools have finished, too late
 * to stop the next request. The thread's log has them at once, but a throw-away thread has no log. So both are
 * summed, and whichever is ahead is reported.
 */
class ThreadMeter {
  /** Reports the requests that were logged since the last call. */
  poll = (): void => {};
  readonly #report: (tokens: Tokens, model: string | null) => void;
  /** The turns of this run. A thread's log and totals also hold earlier ones. */
  readonly #turns = new Set<string>();
  #model: string | null = null;
  #total: Tokens | null = null;
  #announced = NO_TOKENS;
  #logged = NO_TOKENS;
  #reported = NO_TOKENS;

  constructor(report: (tokens: Tokens, model: string | null) => void) {
    this.#report = report;
  }

  /** Returns whether it is the thread's first in this run. */
  turnStarted(id: string): boolean {
    return this.#turns.add(id).size === 1;
  }

  follow({ thread, model }: ThreadReply, from: "start" | "end"): void {
    this.#model = model ?? thread.model ?? null;
    if (!thread.path) return;
    this.poll = followRollout(thread.path, from, (turnId, counts) => {
      if (!this.#turns.has(turnId)) return;
      const tokens = tokensOf(counts);
      this.#logged = eachCount((key) => this.#logged[key] + tokens[key]);
      this.#catchUp(this.#logged);
    });
  }

  /** The server repeats a total that has not changed, and sets it to zero when the context overflows. */
  announce(usage: { total: Counts; last: Counts }): void {
    const [before, total] = [this.#total, tokensOf(usage.total)];
    this.#total = total;
    if (this.#turns.size === 0) return;
    const growth = before ? eachCount((key) => Math.max(0, total[key] - before[key])) : tokensOf(usage.last);
    this.#announced = eachCount((key) => this.#announced[key] + growth[key]);
    this.#catchUp(this.#announced);
  }

  #catchUp(sum: Tokens): void {
    const news = eachCount((key) => Math.max(0, sum[key] - this.#reported[key]));
    this.#reported = eachCount((key) => this.#reported[key] + news[key]);
    if (Object.values(news).some(Boolean)) this.#report(news, this.#model);
  }
}

function tokensOf({ inputTokens, cachedInputTokens: cached, cacheWriteInputTokens: cacheWrite, outputTokens }: Counts) {
  return { input: Math.max(0, inputTokens - cached - cacheWrite), cached, cacheWrite, output: outputTokens };
}
