import { mkdirSync } from "node:fs";
import { ownPaths } from "../agents/own-paths.ts";
import { confinesAgent, confinesChecks } from "../goal/sandboxing.ts";
import type { AgentSpec } from "../goal/spec.ts";
import { defaultConfinement } from "../process/sandbox.ts";
import { openScope } from "../process/scope.ts";
import type { Confinement, Scope } from "../process/types.ts";
import type { Repository } from "../workspace/types.ts";
import { hiddenCheckFiles } from "./hidden-files.ts";
import type { Run } from "./run.ts";

export interface Place {
  dir: string;
  repository: Repository | null;
}

export async function agentScope(run: Run, place: Place, agent: AgentSpec, stateDir: string, readOnly: boolean) {
  const { handouts } = run.ledger.paths;
  for (const folder of [stateDir, handouts]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!confinesAgent(run.spec, agent)) return scopeOf(run, null);

  const own = await ownPaths(agent, run.effects.env, [place.dir, ...run.spec.writable]);
  const git = place.repository?.paths.writable ?? [];
  return scopeOf(
    run,
    confinement(run, place, {
      writable: [stateDir, ...own.writable],
      readOnly: [handouts, ...own.readOnly, ...(readOnly ? [place.dir, ...git] : [])],
      hidden: heldOut(run),
    }),
  );
}

/** Only a hidden check can read the hidden checks' files: any other could print them for the agent. */
export function checkScope(run: Run, place: Place, hidden: boolean): Scope {
  if (!confinesChecks(run.spec)) return scopeOf(run, null);
  const files = heldOut(run);
  return scopeOf(run, confinement(run, place, hidden ? { readOnly: files } : { hidden: files }));
}

function heldOut({ spec, state, effects }: Run): string[] {
  return hiddenCheckFiles(spec.checks, state.folder, effects.env);
}

function confinement(run: Run, { dir, repository }: Place, more: Partial<Confinement>): Confinement {
  const { env, home } = run.effects;
  // From a worktree or a scratch copy, the user's own folder is out of reach even if it is a temporary one.
  const others = [run.state.folder, run.state.main.dir].filter((folder) => folder !== dir);
  return defaultConfinement({
    workspace: dir,
    env,
    writable: [...run.spec.writable, ...(repository?.paths.writable ?? []), ...(more.writable ?? [])],
    readOnly: [...others, ...(repository?.paths.readOnly ?? []), ...(more.readOnly ?? [])],
    hidden: [home, ...(more.hidden ?? [])],
  });
}

function scopeOf({ effects, ledger, state }: Run, confinement: Confinement | null): Scope {
  return openScope({ env: { ...effects.env, GOAL_ID: state.id }, confinement, registry: ledger.paths.processes });
}
