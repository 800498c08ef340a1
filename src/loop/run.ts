import type { Agent } from "../agents/agent.ts";
import type { Clock } from "../goal/clock.ts";
import type { Moment, Step } from "../goal/next-step.ts";
import type { GoalSpec } from "../goal/spec.ts";
import type { GoalState } from "../goal/state.ts";
import { isLive, type Standing } from "../goal/status.ts";
import type { Env } from "../process/types.ts";
import type { Ledger } from "../store/ledger.ts";
import { reveal } from "../store/secrets.ts";
import type { CheckFunction } from "../verify/function-check.ts";

const TICK_MS = 100;
const SAVE_TIME_EVERY_MS = 1000;
/** A longer gap between two looks at the clock means that the machine was suspended. */
const LONGEST_GAP_MS = 5000;

/** All that the loop takes from outside. */
export interface Effects {
  env: Env;
  /** The store's folder. */
  home: string;
  clock: Clock;
  agents: readonly Agent[];
  checks: Readonly<Record<string, CheckFunction>>;
  /** Aborting it pauses the goal. */
  signal: AbortSignal;
  bell(): void;
  /** The steps that the caller takes itself: the loop returns when it comes to one. */
  handsBack: readonly Step["do"][];
}

/** One process's hold on a goal. It meters time, and watches the store for the user's controls. */
export class Run {
  readonly ledger: Ledger;
  readonly effects: Effects;
  /** Time since the run began, less any that the machine was suspended. */
  awakeMs = 0;
  readonly #tickers = new Set<() => void>();
  readonly #timer = setInterval(() => this.guard(() => this.#tick()), TICK_MS);
  readonly #guest: boolean;
  readonly #stopListening: () => void;
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal;
  #fault: { error: unknown } | null = null;
  #lookedAt: number;
  #unsavedMs = 0;
  #revealed: { stored: GoalSpec; spec: GoalSpec } | null = null;

  /** A guest, such as a side question, runs beside the goal: it takes none of its time, and outlives its pause. */
  constructor(ledger: Ledger, effects: Effects, guest = false) {
    this.#guest = guest;
    this.ledger = ledger;
    this.effects = effects;
    this.#signal = AbortSignal.any([this.#stop.signal, effects.signal]);
    this.#lookedAt = effects.clock.now();
    this.#stopListening = ledger.listen((event) => {
      if (!guest && event.type === "status" && !isLive(event.status)) this.#stop.abort();
    });
  }

  get state(): GoalState {
    return this.ledger.state;
  }

  /** The goal with the keys that the store conceals put back. */
  get spec(): GoalSpec {
    const stored = this.state.spec;
    if (this.#revealed?.stored !== stored) this.#revealed = { stored, spec: reveal(stored, this.effects.env) };
    return this.#revealed.spec;
  }

  /** Aborts when the goal is stopped, so that whatever is under way ends. */
  get signal(): AbortSignal {
    return this.#signal;
  }

  get elapsedMs(): number {
    return this.#guest ? 0 : this.ledger.elapsedMs + this.#unsavedMs;
  }

  /** Catches up with the store and the clock. Throws a fault that `guard` caught. */
  moment(): Moment {
    if (this.#fault) throw this.#fault.error;
    this.#meter();
    this.ledger.sync();
    if (this.effects.signal.aborted && !this.#guest)
      this.setStanding({ status: "paused", reason: "interrupted", detail: null });
    return { now: this.#lookedAt, elapsedMs: this.elapsedMs, typingUntil: this.ledger.typingUntil };
  }

  /** The user's word stands: a goal that has been stopped stays as it is. */
  setStanding(standing: Standing, holds: (state: GoalState) => boolean = () => true): void {
    this.#saveTime();
    this.ledger.update((state) =>
      isLive(state.standing.status) && holds(state) ? [{ type: "status", ...standing }] : [],
    );
  }

  /** Returns how to stop. */
  onTick(ticker: () => void): () => void {
    this.#tickers.add(ticker);
    return () => this.#tickers.delete(ticker);
  }

  /** For work in a callback, where nobody could catch an error: it stops the run, and `moment` throws it. */
  guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error: unknown): void {
    this.#fault ??= { error };
    this.#stop.abort();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#stopListening();
    this.guard(() => this.#saveTime());
  }

  #tick(): void {
    this.moment();
    if (this.#unsavedMs >= SAVE_TIME_EVERY_MS) this.#saveTime();
    for (const ticker of this.#tickers) ticker();
  }

  #meter(): void {
    const now = this.effects.clock.now();
    const gap = now - this.#lookedAt;
    this.#lookedAt = now;
    if (gap < 0 || gap > LONGEST_GAP_MS) return;
    this.awakeMs += gap;
    if (!this.#guest && this.state.standing.status === "active") this.#unsavedMs += gap;
  }

  #saveTime(): void {
    this.#meter();
    if (this.#unsavedMs > 0) this.ledger.addTime(this.#unsavedMs);
    this.#unsavedMs = 0;
  }
}
