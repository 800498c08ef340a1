import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { EventOf, NewEvent } from "../goal/events.ts";
import { initialState } from "../goal/state.ts";
import type { Status } from "../goal/status.ts";
import type { Env } from "../process/types.ts";
import { Database } from "./database.ts";
import { databasePath, goalHome, goalPaths } from "./home.ts";
import { Ledger, type LedgerHost } from "./ledger.ts";
import { concealer } from "./secrets.ts";

export interface GoalRow {
  key: number;
  id: string;
  folder: string;
  dir: string;
  status: Status;
}

const ROWS = "SELECT key, id, folder, dir, status FROM goals";

/** Every goal of this user. */
export class Store implements LedgerHost {
  readonly home: string;
  readonly db: Database;
  readonly now: () => number;
  readonly serialise: (value: unknown) => string;

  constructor(env: Env, now: () => number = Date.now) {
    const conceal = concealer(env);
    this.home = goalHome(env);
    this.db = new Database(databasePath(this.home));
    this.now = now;
    this.serialise = (value) => JSON.stringify(value, (_, item) => (typeof item === "string" ? conceal(item) : item));
  }

  /** Null when no goal was ever stored, so that looking creates nothing. */
  static existing(env: Env, now?: () => number): Store | null {
    return existsSync(databasePath(goalHome(env))) ? new Store(env, now) : null;
  }

  create(created: Extract<NewEvent, { type: "created" }>): Ledger {
    return this.db.transaction(() => {
      const body = this.serialise({ seq: 1, at: this.now(), ...created });
      const state = initialState(this.db.parse<EventOf<"created">>(body));
      const { id, folder, dir } = created;
      const sql = "INSERT INTO goals (id, folder, dir, status) VALUES (?, ?, ?, 'active') RETURNING key";
      const key = this.db.get<{ key: number }>(sql, id, folder, dir)?.key ?? 0;
      this.db.run("INSERT INTO checkpoints VALUES (?, 1, ?)", key, JSON.stringify(state));
      this.db.run("INSERT INTO events VALUES (?, 1, 'created', NULL, ?)", key, body);
      return new Ledger(this, key);
    });
  }

  open({ key }: GoalRow): Ledger {
    return new Ledger(this, key);
  }

  /** Newest first, as are all lists of goals. */
  all(): GoalRow[] {
    return this.db.all(`${ROWS} ORDER BY key DESC`);
  }

  unfinished(): GoalRow[] {
    return this.db.all(`${ROWS} WHERE status NOT IN ('complete', 'unmet') ORDER BY key DESC`);
  }

  withIdPrefix(prefix: string): GoalRow[] {
    return this.db.all(`${ROWS} WHERE substr(id, 1, length(?)) = ? ORDER BY key DESC`, prefix, prefix);
  }

  /** The goals of this folder or, if it has none, of the nearest folder above it that has. */
  near(dir: string): GoalRow[] {
    const rows = this.db.all<GoalRow>(`${ROWS} WHERE folder = ? OR dir = ? ORDER BY key DESC`, dir, dir);
    return rows.length > 0 || dirname(dir) === dir ? rows : this.near(dirname(dir));
  }

  /** Changes when any goal gets an event, or is removed. */
  version(): string {
    const sql = "SELECT concat((SELECT max(rowid) FROM events), '.', (SELECT count(*) FROM goals)) AS version";
    return this.db.get<{ version: string }>(sql)?.version ?? "";
  }

  remove(rows: GoalRow[]): void {
    for (const { key, id } of rows) {
      this.db.run("DELETE FROM goals WHERE key = ?", key);
      rmSync(goalPaths(this.home, id).root, { recursive: true, force: true });
    }
    this.db.all("PRAGMA incremental_vacuum");
  }

  close(): void {
    this.db.close();
  }
}
