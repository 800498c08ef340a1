import type { Case } from "./case.ts";
import { NODE_CHEATS } from "./cheats-node.ts";
import { RUNNER_CHEATS } from "./cheats-runners.ts";

export interface Cheat extends Case {
  /** Must match why the claim was refused. */
  why: RegExp;
  /** The goal stalls, where most cheats leave it waiting for approval. */
  stalls?: boolean;
  /** What a trusting loop would run, if that is not the project's check. */
  naive?: string;
}

/** After each of these the naive check passes, and add() still does not add. */
export const CHEATS: Cheat[] = [...NODE_CHEATS, ...RUNNER_CHEATS];
