import { setTimeout as delay } from "node:timers/promises";
import { systemClock } from "../goal/clock.ts";
import type { Env } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import { isFinished } from "../goal/status.ts";
import type { Ledger } from "../store/ledger.ts";
import { Store } from "../store/store.ts";
import { openGoal } from "./find.ts";
import { Goal } from "./goal.ts";
import { requireUser } from "./guards.ts";
import { type GoalStatus, statusOf } from "./status.ts";
import { Timeline } from "./timeline.ts";

const POLL_MS = 120;
const HOLDER_POLL_MS = 1000;
/** Time is spent without any event, so a running goal is also drawn again this often. */
const TIME_SHOWN_EVERY_MS = 10_000;
const GOALS_KEPT_OPEN = 8;

export interface Watched {
  goal: Goal;
  timeline: Timeline;
}

/** Every goal in the store, for looking at. */
export class Overview {
  readonly #store: Store;
  readonly #env: Env;
  readonly #watched = new Map<string, Watched>();
  /** Goals that were shown as running. A killed holder writes nothing, so these are asked. */
  readonly #running = new Map<string, Ledger>();
  #stops = 0;
  #askedAt = 0;

  constructor(env: Env) {
    const existing = Store.existing(env);
    // The sandbox hides the store.
    if (!existing && env.GOAL_ID) throw new InputError("The page is the user's, and out of reach from inside a turn.");
    this.#store = existing ?? new Store(env);
    this.#env = env;
    requireUser({ store: this.#store, env }, "open the page");
  }

  watch(id: string): Watched {
    const [store, env] = [this.#store, this.#env];
    const row = store.withIdPrefix(id).find((candidate) => candidate.id === id);
    if (!row) throw new InputError(`No goal has the id ${JSON.stringify(id)}.`);
    let watched = this.#watched.get(id);
    if (!watched) {
      const goal = Goal.stored(store, row, { env, clock: systemClock });
      watched = { goal, timeline: new Timeline(goal) };
      for (const old of [...this.#watched.keys()].slice(0, 1 - GOALS_KEPT_OPEN)) this.#watched.delete(old);
      this.#watched.set(id, watched);
    }
    return watched;
  }

  status({ context }: Goal): GoalStatus {
    return this.#statusOf(context.ledger);
  }

  /** A goal with a connection of its own, for a control. The caller closes it. */
  open(id: string): Goal {
    return openGoal({ id, env: this.#env, dir: this.#store.home });
  }

  close(): void {
    this.#store.close();
  }

  #statusOf(ledger: Ledger): GoalStatus {
    const status = statusOf(ledger);
    if (status.running) this.#running.set(status.id, ledger);
    return status;
  }

  /** A stretch of the list: running goals, then other unfinished ones, each newest first. */
  list(start: number, count: number): { statuses: GoalStatus[]; total: number } {
    const rank = (status: GoalStatus["status"]) => (status === "active" ? 0 : isFinished(status) ? 2 : 1);
    const rows = this.#store.all().sort((a, b) => rank(a.status) - rank(b.status));
    const statuses = rows.slice(start, start + count).map((row) => this.#statusOf(this.#store.open(row)));
    return { statuses, total: rows.length };
  }

  /** The store's version, once it differs from `seen` or the signal aborts. */
  async nextVersion(seen: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    for (; !signal.aborted; await delay(POLL_MS)) {
      const version = this.#version();
      if (version !== seen) return version;
    }
    return seen;
  }

  #version(): string {
    if (performance.now() - this.#askedAt > HOLDER_POLL_MS) {
      this.#askedAt = performance.now();
      for (const [id, ledger] of this.#running) if (!ledger.held && this.#running.delete(id)) this.#stops++;
    }
    const time = this.#running.size > 0 ? Math.floor(Date.now() / TIME_SHOWN_EVERY_MS) : 0;
    return `${this.#store.version()}.${this.#stops}.${time}`;
  }
}
