import { parseDurationMs } from "../goal/input/quantities.ts";
import { isFinished } from "../goal/status.ts";
import { Store } from "../store/store.ts";
import { type Place, settled } from "./context.ts";
import { requireUser } from "./guards.ts";

/** Removes the record and snapshots of finished goals. Worktrees and branches stay. Returns their ids. */
export function pruneGoals({ olderThan = "30d", ...place }: Place & { olderThan?: string } = {}): string[] {
  const { env, clock } = settled(place);
  const cutoff = clock.now() - (/^0[a-z]*$/.test(olderThan) ? 0 : parseDurationMs(olderThan));
  const store = Store.existing(env);
  if (!store) return [];
  try {
    requireUser({ store, env }, "prune goals");
    const old = store.all().filter((row) => {
      if (!isFinished(row.status)) return false;
      const ledger = store.open(row);
      return !ledger.held && ledger.events({ limit: 1, newest: true }).every(({ at }) => at <= cutoff);
    });
    store.remove(old);
    return old.map(({ id }) => id);
  } finally {
    store.close();
  }
}
