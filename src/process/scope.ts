import { rmSync } from "node:fs";
import { type Home, ScopedChild } from "./child.ts";
import { endProcesses, Family } from "./family.ts";
import { CHILDREN_PER_SCOPE, newScopeId } from "./mark.ts";
import { register } from "./registry.ts";
import { processTable } from "./table.ts";
import type { Confinement, Env, Scope } from "./types.ts";

export interface ScopeOptions {
  env: Env;
  confinement?: Confinement | null;
  /** A folder in which the scope leaves what `reapAbandoned` needs, should this process be killed. */
  registry?: string;
}

export function openScope({ env, confinement = null, registry }: ScopeOptions, table = processTable): Scope {
  const scopeId = newScopeId();
  const family = new Family(scopeId);
  /** Those that may still have a process. */
  const children = new Set<ScopedChild>();
  let count = 0;
  let candidates = table.all;
  const home: Home = {
    scopeId,
    env,
    confinement,
    family,
    record: undefined,
    members: () => family.members(candidates()),
  };

  function unspared(among: ScopedChild[]) {
    if (among.length === 0) return [];
    const members = home.members();
    return among.flatMap((child) => child.unspared(members));
  }

  async function end(child: ScopedChild) {
    await child.stop();
    children.delete(child);
  }

  return {
    env,
    confinement,
    start(command) {
      if (registry) home.record ??= register(registry, scopeId);
      if (children.size === 0) candidates = table.fromNow();
      const child = new ScopedChild(command, count++ % CHILDREN_PER_SCOPE, home);
      children.add(child);
      return child;
    },
    async sweep() {
      const kept = [...children].filter((child) => child.kept);
      const others = [...children].filter((child) => !child.kept);
      await Promise.all(kept.map((child) => child.beforeSweep?.()));
      await Promise.all([endProcesses(() => unspared(kept)), ...others.map(end)]);
    },
    async close() {
      while (children.size > 0) await Promise.all([...children].map(end));
      if (home.record) rmSync(home.record, { force: true });
      home.record = undefined;
    },
    async census() {
      await Promise.all([...children].map((child) => child.started));
      return { alive: unspared([...children]).length, cpuMs: family.cpuMs };
    },
  };
}
