import { basename } from "node:path";
import { foldersOf, isWithin } from "../paths.ts";
import { isBulky, isGenerated, isMarked } from "./generated.ts";
import { type FrozenRules, IgnoreRules } from "./ignore-rules.ts";

/**
 * How a folder is looked at. `open`: every file that is not ignored. `searched`: an ignored folder, for the files
 * that are always included. `sealed`: a tool's folder, entered only on the way to a path that was named.
 */
export type Reach = "open" | "searched" | "sealed";

export interface Wishes {
  /** Which ignored files are snapshotted anyway. Its answer for a path must not change. */
  alwaysInclude?: (path: string) => boolean;
  /** Paths, relative to the workspace, under which `alwaysInclude` is asked even in dependency and build folders. */
  includeRoots?: string[];
}

/** Decides which of a workspace's paths belong in its snapshots. */
export class Selection {
  readonly #rules: IgnoreRules;
  readonly #tracked: Set<string>;
  readonly #unmarked: Set<string>;
  readonly #roots: string[];
  readonly #onTheWay: Set<string>;
  readonly #alwaysInclude: Wishes["alwaysInclude"];

  constructor(frozen: FrozenRules, { alwaysInclude, includeRoots = [] }: Wishes) {
    this.#rules = new IgnoreRules(frozen);
    this.#tracked = new Set(frozen.tracked);
    this.#unmarked = new Set(frozen.unmarked);
    this.#roots = includeRoots.map((root) => root.replace(/^\.\/|\/+$/g, ""));
    this.#onTheWay = new Set([...frozen.tracked, ...this.#roots].flatMap(foldersOf));
    this.#alwaysInclude = alwaysInclude;
  }

  includes(path: string, parent: Reach): boolean {
    if (this.#tracked.has(path) || (parent === "open" && !this.#rules.ignores(path))) return true;
    return (parent !== "sealed" || this.#roots.includes(path)) && this.#alwaysInclude?.(path) === true;
  }

  /** Undefined for a folder that is not entered. */
  reach(path: string, parent: Reach): Reach | undefined {
    const name = basename(path);
    if (parent === "open" && !isGenerated(name) && !this.#rules.ignores(`${path}/`)) return "open";
    const named = this.#roots.includes(path);
    const bulky = isGenerated(name) || (isBulky(name) && !this.#roots.some((root) => isWithin(root, path)));
    if (this.#alwaysInclude && (named || (parent !== "sealed" && !bulky))) return "searched";
    return this.#onTheWay.has(path) ? "sealed" : undefined;
  }

  /** The reach of a folder, now that the names in it are known. */
  reachGiven(path: string, reach: Reach, names: string[]): Reach {
    if (!isMarked(basename(path), names) || this.#unmarked.has(path)) return reach;
    return this.#roots.includes(path) ? "searched" : "sealed";
  }
}
