import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync, DatabaseSyncOptions, SQLInputValue, StatementSync } from "node:sqlite";
import { messageOf, StorageError } from "../goal/errors.ts";
import { MIGRATIONS } from "./migrations.ts";

const BUSY_TIMEOUT_MS = 30_000;
const SQLITE = { busy: 5, ioError: 10, corrupt: 11, full: 13, notADatabase: 26 };

/** SQLite loads on first use, so that importing the library prints no warning on Node 22 and links on Node 20. */
export function openSqlite(path: string, options: DatabaseSyncOptions): DatabaseSync {
  return new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path, options);
}

/** The SQLite file, migrated, with its faults turned into errors that say what to do. */
export class Database {
  readonly path: string;
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.path = path;
    this.#sqlite = this.#guard(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      createPrivateFile(path);
      return openSqlite(path, { timeout: BUSY_TIMEOUT_MS });
    });
    this.#guard(() => this.#sqlite.exec("PRAGMA synchronous = NORMAL"));
    if (this.#version() !== MIGRATIONS.length) this.#migrate();
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#guard(() => this.#prepare(sql).run(...values));
  }

  /** Runs with the write lock held, so that what it reads stays true until it has written. */
  transaction<Result>(work: () => Result): Result {
    if (this.#sqlite.isTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#sqlite.isTransaction) this.run("ROLLBACK");
    }
  }

  parse<Value>(json: string): Value {
    return this.#guard(() => JSON.parse(json));
  }

  close(): void {
    if (this.#sqlite.isOpen) this.#sqlite.close();
  }

  #version(): number {
    const version = this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    if (version <= MIGRATIONS.length) return version;
    throw new StorageError(`The store ${this.path} was written by a newer Goalpost (format ${version}). Upgrade.`);
  }

  #migrate(): void {
    this.#guard(() => this.#useWriteAheadLog());
    this.transaction(() => {
      for (const sql of MIGRATIONS.slice(this.#version())) this.#guard(() => this.#sqlite.exec(sql));
      this.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** SQLite does not wait for this lock by itself, and several first goals may start at once. */
  #useWriteAheadLog(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#sqlite.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw new StorageError(explain(this.path, cause), { cause });
    }
  }
}

/** Closing a file drops this process's locks on it, so one that exists is never opened here. */
function createPrivateFile(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

function sqliteCode(error: unknown): number {
  return Number((error as { errcode?: number }).errcode) & 0xff;
}

export function isBusy(error: unknown): boolean {
  return sqliteCode(error) === SQLITE.busy;
}

function explain(path: string, error: unknown): string {
  const code = sqliteCode(error);
  const why = messageOf(error);
  if (code === SQLITE.corrupt || code === SQLITE.notADatabase || error instanceof SyntaxError) {
    return `The store ${path} is damaged (${why}). It was left as it is. Move it aside, or set GOAL_HOME to another folder, to start a new one.`;
  }
  if (code === SQLITE.full || code === SQLITE.ioError || why.includes("ENOSPC")) {
    return `Cannot write the store ${path}: the disk is full or failing (${why}). Free some space, then run \`goal resume\`.`;
  }
  return `Cannot use the store ${path}: ${why}. GOAL_HOME chooses another folder.`;
}
