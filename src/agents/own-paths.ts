import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { AgentSpec } from "../goal/spec.ts";
import { ensurePresent } from "../process/sandbox/present.ts";
import { contains, realPath } from "../process/sandbox/rules.ts";
import type { Env } from "../process/types.ts";
import type { SettingsFolder } from "./agent.ts";
import { adapterOf } from "./create.ts";

/** What users keep beside their settings for those to run or import, such as a status line's script. */
const COMPANION = /^(bin|scripts|\.env)$|\.(md|(ba|z)?sh|py|[cm]?[jt]s|config\.toml)$/i;

/**
 * The sandbox's rules for an agent's own folders: its state is writable, and its settings are not, unless they lie
 * in a path that the user has `opened` to it.
 */
export async function ownPaths(spec: AgentSpec, env: Env, opened: readonly string[]) {
  if (spec.kind !== "named") return { writable: spec.kind === "command" ? spec.writable : [], readOnly: [] };
  const adapter = await adapterOf(spec.name);
  const open = opened.map((path) => realPath(path));
  const isGuarded = (path: string) => !open.some((folder) => contains(folder, realPath(path)));
  const folders = [adapter.settings?.(env) ?? []].flat();
  return { writable: adapter.statePaths(env), readOnly: folders.flatMap((settings) => guard(settings, isGuarded)) };
}

function guard(settings: SettingsFolder, isGuarded: (path: string) => boolean): string[] {
  const { folder, always = [], ifPresent = [], blanks = {} } = settings;
  for (const name of always) if (isGuarded(join(folder, name))) ensurePresent(join(folder, name), blanks[name]);
  const companions = existsSync(folder) ? readdirSync(folder).filter((name) => COMPANION.test(name)) : [];
  const paths = [...always, ...ifPresent, ...companions].map((name) => join(folder, name));
  return paths.filter((path) => existsSync(path) && isGuarded(path));
}
