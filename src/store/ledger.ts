import { InputError } from "../goal/errors.ts";
import { ACTIVITY_TYPES, type EventOf, type GoalEvent, type NewEvent } from "../goal/events.ts";
import { reduce } from "../goal/reduce.ts";
import type { GoalState } from "../goal/state.ts";
import type { Database } from "./database.ts";
import { isHeld } from "./holder.ts";
import { type GoalPaths, goalPaths } from "./home.ts";

/** A reader folds at most this many events on top of the stored state. */
const CHECKPOINT_EVERY = 200;
/** An agent's activity is kept for this many events back. Turns, checks and spending are kept for good. */
export const ACTIVITY_WINDOW = 20_000;

export interface LedgerHost {
  db: Database;
  home: string;
  now(): number;
  /** JSON with no key in it. */
  serialise(value: unknown): string;
}

export interface EventQuery<Type> {
  types?: readonly Type[];
  turn?: number;
  after?: number;
  limit?: number;
  /** With `limit`, take the newest rather than the oldest. They still come oldest first. */
  newest?: boolean;
}

/** One goal's event stream and the state that it folds to. Any process may append. */
export class Ledger {
  state: GoalState;
  /** The last event in `state`. */
  seq: number;
  elapsedMs = 0;
  typingUntil = 0;
  readonly paths: GoalPaths;
  readonly #host: LedgerHost;
  readonly #key: number;
  readonly #listeners = new Set<(event: GoalEvent) => void>();
  readonly #undelivered: GoalEvent[] = [];

  constructor(host: LedgerHost, key: number) {
    this.#host = host;
    this.#key = key;
    const checkpoint = this.#row<{ seq: number; state: string }>("SELECT seq, state FROM checkpoints WHERE goal = ?");
    this.state = host.db.parse(checkpoint.state);
    this.seq = checkpoint.seq;
    this.paths = goalPaths(host.home, this.state.id);
    this.sync();
  }

  /** Whether a live process holds the goal. */
  get held(): boolean {
    return isHeld(this.paths.lock);
  }

  /** Calls the listener for each event that this ledger appends or finds, in order. Returns how to stop. */
  listen(listener: (event: GoalEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Catches up with what other processes appended. */
  sync(): GoalState {
    this.#catchUp();
    this.#deliver();
    return this.state;
  }

  append(...events: NewEvent[]): void {
    this.update(() => events);
  }

  /** Appends events chosen from the very latest state, all or none. */
  update(choose: (state: GoalState) => NewEvent[]): void {
    const { db, now, serialise } = this.#host;
    const written = db.transaction(() => {
      this.#catchUp();
      let { state, seq } = this;
      const events = choose(state).map((draft) => {
        const body = serialise({ seq: ++seq, at: now(), ...draft });
        const event = db.parse<GoalEvent>(body);
        db.run("INSERT INTO events VALUES (?, ?, ?, ?, ?)", this.#key, seq, event.type, event.turn ?? null, body);
        state = reduce(state, event);
        if (seq % CHECKPOINT_EVERY === 0) this.#dropOldActivity(seq);
        if (seq % CHECKPOINT_EVERY === 0 || event.type === "status" || event.type === "resumed") this.#save(state, seq);
        return event;
      });
      return { state, seq, events };
    });
    this.state = written.state;
    this.seq = written.seq;
    this.#undelivered.push(...written.events);
    this.#deliver();
  }

  events<Type extends GoalEvent["type"]>(query: EventQuery<Type> = {}): EventOf<Type>[] {
    const { types, turn, after = 0, limit = -1, newest = false } = query;
    const index = turn !== undefined ? "INDEXED BY events_by_turn" : types ? "INDEXED BY events_by_type" : "";
    const rows = this.#host.db.all<{ body: string }>(
      `SELECT body FROM events ${index} WHERE goal = ? AND seq > ?
       ${turn === undefined ? "" : "AND turn = ?"} ${types ? `AND type IN (${types.map(() => "?")})` : ""}
       ORDER BY seq ${newest ? "DESC" : ""} LIMIT ?`,
      this.#key,
      after,
      ...(turn === undefined ? [] : [turn]),
      ...(types ?? []),
      limit,
    );
    return (newest ? rows.reverse() : rows).map(({ body }) => this.#host.db.parse(body));
  }

  /** Time and typing change too often to be events. */
  addTime(ms: number): void {
    this.#host.db.run("UPDATE goals SET elapsed_ms = elapsed_ms + ? WHERE key = ?", Math.round(ms), this.#key);
    this.elapsedMs += Math.round(ms);
  }

  setTypingUntil(time: number): void {
    this.#host.db.run("UPDATE goals SET typing_until = ? WHERE key = ?", time, this.#key);
  }

  #catchUp(): void {
    const row = this.#row<{ elapsed_ms: number; typing_until: number }>(
      "SELECT elapsed_ms, typing_until FROM goals WHERE key = ?",
    );
    this.elapsedMs = row.elapsed_ms;
    this.typingUntil = row.typing_until;
    for (const event of this.events({ after: this.seq })) {
      this.state = reduce(this.state, event);
      this.seq = event.seq;
      if (this.#listeners.size > 0) this.#undelivered.push(event);
    }
  }

  /** A listener may append, so events go through a queue to stay in order. */
  #deliver(): void {
    for (let event = this.#undelivered.shift(); event; event = this.#undelivered.shift()) {
      for (const listener of this.#listeners) listener(event);
    }
  }

  #row<Row>(sql: string): Row {
    const row = this.#host.db.get<Row>(sql, this.#key);
    if (!row) throw new InputError("That goal has been pruned from the store.");
    return row;
  }

  #save(state: GoalState, seq: number): void {
    const { db } = this.#host;
    db.run("UPDATE checkpoints SET seq = ?, state = ? WHERE goal = ?", seq, JSON.stringify(state), this.#key);
    db.run("UPDATE goals SET status = ? WHERE key = ?", state.standing.status, this.#key);
  }

  #dropOldActivity(seq: number): void {
    const sql = "DELETE FROM events WHERE goal = ? AND type = ? AND seq <= ?";
    for (const type of ACTIVITY_TYPES) this.#host.db.run(sql, this.#key, type, seq - ACTIVITY_WINDOW);
  }
}
