import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { type Git, type Location, orNo, records, run, userFile } from "../git.ts";
import { below, foldersOf, ifReachable, statOf } from "../paths.ts";
import { isGenerated, isMarked, mayBeMarked } from "./generated.ts";

/** What git ignored when the goal started. */
export interface FrozenRules {
  /** The way from the repository's root to the workspace. */
  prefix: string;
  ignoreCase: boolean;
  /** The patterns of each folder, from the repository's root: "" or a path that ends in a slash. */
  patterns: [folder: string, text: string][];
  /** Files that git tracked although they are ignored. */
  tracked: string[];
  /** Folders that were the user's own, which a marker file dropped in them later must not hide. */
  unmarked: string[];
}

const MOST_REMEMBERED = 2000;

export class IgnoreRules {
  readonly #frozen: FrozenRules;
  readonly #byFolder = new Map<string, Ignore>();
  #asked = 0;

  constructor(frozen: FrozenRules) {
    this.#frozen = frozen;
    for (const [folder, text] of frozen.patterns) this.add(folder, text);
  }

  add(folder: string, text: string): void {
    this.#byFolder.set(folder, this.#matcher(this.#byFolder.get(folder) ?? "").add(text));
  }

  /** For a path in a folder that is not ignored. A folder's path ends in a slash. The nearest rule decides. */
  ignores(path: string): boolean {
    // A matcher remembers every path that it was asked about.
    if (++this.#asked % MOST_REMEMBERED === 0) for (const folder of this.#byFolder.keys()) this.add(folder, "");
    const full = this.#frozen.prefix + path;
    const parents = foldersOf(full.slice(0, -1)).map((folder) => `${folder}/`);
    for (const folder of ["", ...parents].reverse()) {
      let rules = this.#byFolder.get(folder);
      if (!rules) continue;
      const parent = parents.at(-1)?.slice(folder.length);
      // The folders above were let in by a nearer file's rule, so this one must not judge them again.
      if (parent && rules.ignores(parent)) {
        rules = this.#matcher(rules).add(
          foldersOf(parent).map((inner) => `!/${inner.replace(/[\\*?[\] ]/g, "\\$&")}/`),
        );
      }
      const { ignored, unignored } = rules.test(full.slice(folder.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  #matcher(rules: Ignore | string): Ignore {
    return ignore({ ignorecase: this.#frozen.ignoreCase, allowRelativePaths: true }).add(rules);
  }
}

function patternsIn(file: string): string {
  return ifReachable(() => readFileSync(file, "utf8"))?.replace(/^\uFEFF/, "") ?? "";
}

/** The rules from outside the workspace: the user's, the repository's and those of the folders above. */
async function outerRules(git: Git, location: Location | null): Promise<FrozenRules> {
  const [userRules, ignoreCase] = await Promise.all([
    // Away from the folder, where a repository that git refuses could be in the way.
    userFile(location ? git : { ...git, cwd: "/" }, "core.excludesFile", "ignore"),
    location && run(git, ["config", "--bool", "core.ignoreCase"]).catch(orNo),
  ]);
  const alone: FrozenRules = {
    prefix: "",
    ignoreCase: ignoreCase === "true",
    patterns: [["", patternsIn(userRules)]],
    tracked: [],
    unmarked: [],
  };
  if (!location) return alone;
  const { root, commonDir, prefix } = location;
  const folders = foldersOf(prefix).map((folder) => `${folder}/`);
  const patterns: FrozenRules["patterns"] = [...alone.patterns, ["", patternsIn(join(commonDir, "info/exclude"))]];
  for (const folder of ["", ...folders].slice(0, -1)) {
    patterns.push([folder, patternsIn(join(root, folder, ".gitignore"))]);
  }
  // A repository that ignores the whole workspace has no say in it.
  const fromRoot = new IgnoreRules({ ...alone, patterns });
  return folders.some((folder) => fromRoot.ignores(folder)) ? alone : { ...alone, prefix, patterns };
}

export async function freezeRules(git: Git, location: Location | null): Promise<FrozenRules> {
  const [frozen, tracked] = await Promise.all([
    outerRules(git, location),
    location ? records(git, ["ls-files", "-z", "--recurse-submodules"]) : [],
  ]);
  const rules = new IgnoreRules(frozen);
  const included = new Set<string>();
  const queue = [""];
  for (const folder of queue) {
    const entries = ifReachable(() => readdirSync(join(git.cwd, folder), { withFileTypes: true })) ?? [];
    const names = entries.map((entry) => entry.name);
    if (isMarked(basename(folder), names)) continue;
    if (mayBeMarked(basename(folder))) frozen.unmarked.push(folder);
    included.add(folder);
    const file = join(git.cwd, folder, ".gitignore");
    if (names.includes(".gitignore") && statOf(file)?.isFile()) {
      const own: [string, string] = [frozen.prefix + below(folder, ""), patternsIn(file)];
      frozen.patterns.push(own);
      rules.add(...own);
    }
    for (const entry of entries) {
      if (!entry.isDirectory() || entry.name === ".git" || isGenerated(entry.name)) continue;
      if (!rules.ignores(`${below(folder, entry.name)}/`)) queue.push(below(folder, entry.name));
    }
  }
  frozen.tracked = tracked.filter((path) => !included.has(foldersOf(path).at(-1) ?? "") || rules.ignores(path));
  return frozen;
}
