import { realpathSync, statSync } from "node:fs";
import type { Agent } from "../agents/agent.ts";
import { type Clock, systemClock } from "../goal/clock.ts";
import { InputError } from "../goal/errors.ts";
import type { Env } from "../process/types.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Store } from "../store/store.ts";
import type { CheckFunction } from "../verify/function-check.ts";

/** Where a call takes place. */
export interface Place {
  /** The current folder by default. */
  dir?: string;
  /** `process.env` by default. It chooses the store and the config, and agents and checks inherit it. */
  env?: Env;
  clock?: Clock;
}

/** The caller's own agents and checks, which the store cannot hold. */
export interface Functions {
  agents: Agent[];
  checks: Record<string, CheckFunction>;
}

/** What every operation on one goal works with. */
export interface Context {
  store: Store;
  ledger: Ledger;
  env: Env;
  clock: Clock;
  functions: Functions;
}

export function settled({ dir = ".", env = process.env, clock = systemClock }: Place): Required<Place> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`There is no folder ${dir}.`);
  return { dir: realpathSync(dir), env, clock };
}
