import { relative, resolve } from "node:path";
import type { Env } from "../../goal/env.ts";
import { type Git, run } from "../git.ts";
import { isWithin, statOf } from "../paths.ts";
import type { Settings } from "./settings.ts";

// A user's filter may call a script that is kept in the project, where the agent can rewrite it.

export const SCRIPT_CHANGED = "changed filter script: ";
const FILTER_COMMAND = /^filter\.(.+)\.(clean|smudge|process)$/s;

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''").replaceAll("%", "%%")}'`;

/** Makes each filter that names a file of the project run only while that file is as it is now. */
export async function guardFilters(git: Git, root: string, config: Settings["config"]): Promise<Settings["config"]> {
  const guarded: Settings["config"] = [];
  for (const [key, command] of config) {
    let guards = "";
    for (const word of FILTER_COMMAND.test(key) ? command.split(/[\s"';|&<>=()]+/) : []) {
      const file = resolve(root, word);
      if (!isWithin(root, file) || !statOf(file) || statOf(file)?.isDirectory()) continue;
      const id = await run(git, ["hash-object", "--no-filters", "--", file]);
      const complaint = quoted(SCRIPT_CHANGED + relative(root, file));
      guards += `[ "$(git hash-object --no-filters -- ${quoted(word)})" = ${id} ] || { echo ${complaint} >&2; exit 1; }; `;
    }
    guarded.push([key, guards + command]);
  }
  return guarded;
}

/** Variables with which a guard's refusal fails the commit; otherwise git would commit the file unfiltered. */
export function requireGuarded(config: Settings["config"]): Env {
  const keys = config
    .filter(([key, command]) => !key.endsWith(".smudge") && command.includes(SCRIPT_CHANGED))
    .map(([key]) => key.replace(FILTER_COMMAND, "filter.$1.required"));
  const settings = keys.flatMap((key, i) => [
    [`GIT_CONFIG_KEY_${i}`, key],
    [`GIT_CONFIG_VALUE_${i}`, "true"],
  ]);
  return Object.fromEntries([["GIT_CONFIG_COUNT", `${keys.length}`], ...settings]);
}
