import { ADAPTERS } from "../agents/adapters.ts";
import { adapterOf } from "../agents/create.ts";
import { amount, DEFAULT_TIME_MS, defaultTurns } from "../goal/budget.ts";
import { InputError } from "../goal/errors.ts";
import { configPath } from "../goal/input/config.ts";
import { mergeSettings, type Settings } from "../goal/settings.ts";
import type { HostAgentSpec } from "../goal/spec.ts";
import { findProgram } from "../process/program.ts";
import type { Env } from "../process/types.ts";

/**
 * The settings of a goal that is set from inside an agent. A model may have written what was `asked`, or the goal file
 * that it came from, so it can only add to what the user's config demands.
 */
export async function hostedSettings(host: HostAgentSpec, config: Settings, asked: Settings, env: Env) {
  const { checks, protect, pauseOn, budget, commit, prices, agents, ...others } = asked;
  const refused = Object.entries({ prices, agents }).filter(([, table]) => Object.keys(table ?? {}).length > 0);
  const [key] = [...Object.entries(others), ...refused, ...(commit ? [["commit"]] : [])].map(([name]) => name);
  const inConfig = `Only the user can, in ${configPath(env)}`;
  if (key) {
    throw new InputError(`A goal that is set inside an agent cannot choose "${spelling(key)}". ${inConfig}.`);
  }
  if (checks?.some(({ hidden }) => hidden)) {
    throw new InputError(`No check can be hidden from ${host.name}, which Goalpost does not confine. Make it "final".`);
  }

  const ceilings = [
    ["turns", budget?.turns, config.budget?.turns ?? defaultTurns(0)],
    ["time", budget?.timeMs, config.budget?.timeMs ?? DEFAULT_TIME_MS],
  ] as const;
  for (const [limit, wanted = 0, ceiling] of ceilings) {
    if (wanted <= ceiling) continue;
    throw new InputError(
      `A goal that is set inside an agent cannot raise the limit on ${limit} above ${amount(limit, ceiling)}. ${inConfig}, or later with \`goal edit --max-${limit}\` in a terminal.`,
    );
  }

  const standing = config.checks ?? [];
  const added = checks?.filter(({ run }) => !standing.some((check) => check.run === run)) ?? [];
  const namesake = added.find(({ name }) => standing.some((check) => check.name === name));
  if (namesake) throw new InputError(`The user's config has a check named "${namesake.name}". Choose another name.`);
  const review = config.review ?? true;
  return mergeSettings(config, asked, {
    ...(added.length + standing.length > 0 ? { checks: [...standing, ...added] } : { checks: config.checks }),
    protect: [...(config.protect ?? []), ...(protect ?? [])],
    pauseOn: [...(config.pauseOn ?? []), ...(pauseOn ?? [])],
    review: review === true ? (await isInstalled(host.name, env)) && host.name : review,
    // The host works where it is, and on one thing at a time.
    worktree: false,
    parallel: 1,
  });
}

async function isInstalled(name: string, env: Env): Promise<boolean> {
  const program = Object.hasOwn(ADAPTERS, name) && (await adapterOf(name)).program;
  return Boolean(program && findProgram(program, env));
}

/** A setting's name as a goal file spells it. */
function spelling(key: string): string {
  const irregular: Record<string, string> = { allowTestChanges: "allow", waitForQuota: "wait" };
  return irregular[key] ?? key.replace(/Ms$/, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
