import type { Goal } from "../library/goal.ts";

const RENEW_MS = 1000;

/** Holds back a goal's next turn while a message is on its way. The hold lapses by itself when keys stop coming. */
export class TypingHold {
  #held: Goal | null = null;
  #renewedAt = 0;

  /** Null lets go. */
  async set(goal: Goal | null): Promise<void> {
    const before = this.#held;
    if (goal === before && Date.now() - this.#renewedAt < RENEW_MS) return;
    [this.#held, this.#renewedAt] = [goal, Date.now()];
    await Promise.all([before !== goal && before?.typing(false), goal?.typing(true)]);
  }
}
