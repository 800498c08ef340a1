import { InputError } from "../goal/errors.ts";
import type { EventOf } from "../goal/events.ts";
import type { Change, Tree } from "../goal/records.ts";
import { heldLane } from "../goal/state.ts";
import { artifactMatcher } from "../loop/paths.ts";
import type { Ledger } from "../store/ledger.ts";
import { readSnapshots } from "../workspace/snapshots.ts";
import type { Context } from "./context.ts";

const LONGEST_DIFF = 50_000_000;

/** The whole goal's work by default. */
export interface DiffQuery {
  turn?: number | "last";
  /** The change that waits for approval. */
  held?: boolean;
  /** Cut the diff here, with a note. */
  maxBytes?: number;
}

export async function diff(context: Context, { turn, held, maxBytes = LONGEST_DIFF }: DiffQuery): Promise<string> {
  const { ledger } = context;
  const state = ledger.sync();
  const hold = heldLane(state)?.hold;
  if (held && !hold) throw new InputError("No change waits for approval.");
  const [from, to] =
    held && hold
      ? [hold.from, hold.to]
      : turn === undefined
        ? [state.main.base, state.main.tree]
        : turnTrees(ledger, turn === "last" ? state.lastTurn : turn);
  const paths =
    held && hold?.paths.length ? hold.paths : (await workBetween(context, from, to)).map(({ path }) => path);
  return paths.length > 0 ? snapshotsOf(context).diff(from, to, { paths, maxBytes }) : "";
}

/** What changed, less what the checks wrote. */
export async function workBetween(context: Context, from: Tree, to: Tree): Promise<Change[]> {
  if (from === to) return [];
  const isArtifact = artifactMatcher(context.ledger.state.main);
  return (await snapshotsOf(context).changes(from, to)).filter(({ path }) => !isArtifact(path));
}

export function snapshotsOf({ ledger, env }: Context) {
  return readSnapshots({ stateDir: ledger.paths.snapshots, env });
}

export function turnStart(ledger: Ledger, turn: number): EventOf<"turn_started"> {
  const [start] = ledger.events({ types: ["turn_started"], turn, limit: 1 });
  if (start) return start;
  const { lastTurn } = ledger.sync();
  throw new InputError(
    `There is no turn ${turn}: ${lastTurn === 0 ? "none has run yet" : `the turns go from 1 to ${lastTurn}`}.`,
  );
}

function turnTrees(ledger: Ledger, turn: number): [Tree, Tree] {
  const { before } = turnStart(ledger, turn);
  const [end] = ledger.events({ types: ["turn_settled"], turn, limit: 1, newest: true });
  return [before, end?.tree ?? before];
}
