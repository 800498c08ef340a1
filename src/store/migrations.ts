/** Each entry takes the store from the version of its index to the next. Released entries never change. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE goals (
     key INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     folder TEXT NOT NULL,
     dir TEXT NOT NULL,
     status TEXT NOT NULL,
     elapsed_ms INTEGER NOT NULL DEFAULT 0,
     typing_until INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE INDEX goals_by_folder ON goals (folder);
   CREATE INDEX goals_by_dir ON goals (dir);

   CREATE TABLE checkpoints (
     goal INTEGER PRIMARY KEY REFERENCES goals ON DELETE CASCADE,
     seq INTEGER NOT NULL,
     state TEXT NOT NULL
   ) STRICT;

   CREATE TABLE events (
     goal INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
     seq INTEGER NOT NULL,
     type TEXT NOT NULL,
     turn INTEGER,
     body TEXT NOT NULL,
     PRIMARY KEY (goal, seq)
   ) STRICT;
   CREATE INDEX events_by_type ON events (goal, type, seq);
   CREATE INDEX events_by_turn ON events (goal, turn, seq);`,
];
