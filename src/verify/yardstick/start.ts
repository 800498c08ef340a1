import type { Tree } from "../../goal/records.ts";
import type { Workspace } from "../../workspace/types.ts";
import { treeTexts } from "../text.ts";
import { GENERATED, isTestPath, type Language, languageOf } from "./paths.ts";

/** The reference tree, read on demand and only once. */
export class Start {
  readonly #workspace: Workspace;
  readonly #tree: Tree;
  readonly #texts = new Map<string, string | undefined>();
  readonly #answers = new Map<Language | RegExp, Promise<boolean>>();
  #paths: Promise<string[]> | undefined;

  constructor(workspace: Workspace, tree: Tree) {
    this.#workspace = workspace;
    this.#tree = tree;
  }

  /** The text of each of these that existed. */
  async texts(paths: string[]): Promise<Map<string, string>> {
    const unread = paths.filter((path) => !this.#texts.has(path) && !/^\.{0,2}(\/|$)|[\n\0]/.test(path));
    const found = await treeTexts(this.#workspace, this.#tree, unread);
    for (const path of unread) this.#texts.set(path, found.get(path));
    const known = paths.map((path) => [path, this.#texts.get(path)] as const);
    return new Map(known.filter((entry): entry is [string, string] => entry[1] !== undefined));
  }

  /** The one step whose cost grows with the repository, so most comparisons never take it. */
  async paths(pattern: RegExp): Promise<string[]> {
    this.#paths ??= this.#workspace.list(this.#tree);
    return (await this.#paths).filter((path) => pattern.test(path) && !GENERATED.test(path));
  }

  /** Whether there were tests in this language, or a file like this. */
  had(what: Language | RegExp): Promise<boolean> {
    const answer = this.#answers.get(what) ?? this.#look(what);
    this.#answers.set(what, answer);
    return answer;
  }

  async #look(what: Language | RegExp): Promise<boolean> {
    if (what instanceof RegExp) return (await this.paths(what)).length > 0;
    if (what === "rust") return this.had(/\.rs$/);
    const candidates = await this.paths(/test|spec|e2e|IT\./i);
    return candidates.some((path) => languageOf(path) === what && isTestPath(path) && !path.endsWith("/__init__.py"));
  }
}
