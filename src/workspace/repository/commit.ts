import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../goal/env.ts";
import { messageOf } from "../../goal/errors.ts";
import { asRecords, type Git, GitError, orNo, records } from "../git.ts";
import { foldersOf, hasRealFolders, statOf } from "../paths.ts";
import { assertInside } from "../snapshot/restore.ts";
import { isDiskFull } from "../storage.ts";
import type { CommitOutcome } from "../types.ts";
import { requireGuarded, SCRIPT_CHANGED } from "./filters.ts";
import { type Checkout, headOf, lockAdvice, obstacle } from "./head.ts";
import { COMMIT } from "./scripts.ts";
import { readConfig, type Settings } from "./settings.ts";
import { Shell } from "./shell.ts";

const SUBMODULE_MODE = "160000";
const NO_IDENTITY = /identity unknown|unable to auto-detect|empty ident|auto-detection is disabled/;
/** Signing may wait for a passphrase that nobody is there to type. */
const TIMEOUT_MS = { signed: 60_000, unsigned: 600_000 };

/** What the next commit on top of this one need not ask git again. */
interface LastCommit {
  id: string;
  tree: string;
  /** Files known to be in it, so that it does not matter whether they are ignored. */
  files: Set<string>;
  /** When the scratch index, which holds it, was written. */
  indexedAt: number;
}

/** Makes commits in an index of its own, so that nothing the user has staged is swept in. */
export class Committer {
  readonly #checkout: Checkout;
  readonly #live: Git;
  readonly #scratch: string;
  readonly #signs: boolean;
  readonly #strictFilters: Env;
  #identity: Env = {};
  #last: LastCommit | undefined;
  #work: string | undefined;
  #shell: Shell | undefined;

  constructor(checkout: Checkout, live: Git, settings: Settings, scratch: string) {
    this.#checkout = checkout;
    this.#live = live;
    this.#scratch = scratch;
    this.#strictFilters = requireGuarded(settings.config);
    this.#signs = /^(true|yes|on|1)$/i.test(new Map(settings.config).get("commit.gpgsign") ?? "");
  }

  async commit(paths: string[], message: string): Promise<CommitOutcome> {
    if (paths.length === 0) return { kind: "nothing" };
    try {
      assertInside(paths);
      const why = await obstacle(this.#checkout);
      if (why) return { kind: "failed", why };
      const fromRoot = paths.map((path) => this.#checkout.prefix + path);
      return await this.#attempt(fromRoot, message).catch(async (error) => {
        if (!NO_IDENTITY.test(messageOf(error))) throw error;
        await this.#learnIdentity();
        this.close();
        return this.#attempt(fromRoot, message);
      });
    } catch (error) {
      this.close();
      return { kind: "failed", why: explain(error) };
    }
  }

  /** A later commit starts afresh. */
  close(): void {
    this.#shell?.close();
    if (this.#work) rmSync(this.#work, { recursive: true, force: true });
    this.#shell = this.#work = this.#last = undefined;
  }

  async #attempt(paths: string[], message: string): Promise<CommitOutcome> {
    const { git, root } = this.#checkout;
    const parent = await headOf(this.#checkout);
    const last = parent === this.#last?.id ? this.#last : undefined;
    const { gone = [], onDisk = [] } = Object.groupBy(paths, (path) => (isFile(root, path) ? "onDisk" : "gone"));
    const refused = await this.#refused(onDisk.filter((path) => !last?.files.has(path)));
    const present = onDisk.filter((path) => !refused.has(path));
    this.#work ??= mkdtempSync(join(this.#scratch, "commit-"));
    const work = this.#work;
    const index = join(work, "index");
    // Git could take a file with an older time for unchanged; a fresh index makes it read every one.
    const isNewer = (path: string) => Number(statOf(`${root}/${path}`)?.mtimeMs) >= Number(last?.indexedAt);
    if (!last || !present.every(isNewer)) rmSync(index, { force: true });
    this.#last = undefined;
    writeFileSync(join(work, "gone"), asRecords(gone));
    writeFileSync(join(work, "present"), asRecords(present));
    writeFileSync(join(work, "message"), `${message.replaceAll("\0", "").trim()}\n`);
    this.#shell ??= new Shell({ ...git, env: { ...this.#identity, ...git.env, ...this.#strictFilters } });
    const output = await this.#shell.run(
      COMMIT,
      [work, parent ?? "", last?.tree ?? "", this.#signs ? "-S" : ""],
      this.#signs ? TIMEOUT_MS.signed : TIMEOUT_MS.unsigned,
    );
    const [, id, tree] = /committed (\w+) (\w+)\n$/.exec(output) ?? [];
    if (!id || !tree) return { kind: "nothing" };
    const files = last?.files ?? new Set();
    for (const path of gone) files.delete(path);
    for (const path of present) files.add(path);
    this.#last = { id, tree, files, indexedAt: statSync(index).mtime.getTime() };
    return { kind: "committed", id };
  }

  /** The paths that `git add` would not take: untracked ones that are ignored or belong to another repository. */
  async #refused(paths: string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const { git, root } = this.#checkout;
    const input = asRecords(paths.map((path) => `./${path}`));
    const matches = await records(git, ["check-ignore", "--no-index", "-z", "--stdin"], { input }).catch(orNo);
    const ignored = (matches ?? []).map((path) => path.slice(2));
    const submodules = statOf(`${root}/.gitmodules`) !== undefined;
    const isRepository = (folder: string) => statOf(`${root}/${folder}/.git`) !== undefined;
    const folders = [...new Set(paths.flatMap(foldersOf))];
    if (ignored.length === 0 && !submodules && !folders.some(isRepository)) return new Set();

    const index = await records(git, ["ls-files", "-z", "--stage"]);
    const tracked = new Map(index.map((record) => [record.slice(record.indexOf("\t") + 1), record.slice(0, 6)]));
    const ownFolders = new Set([...tracked.keys()].flatMap(foldersOf));
    const isForeign = (folder: string) =>
      tracked.get(folder) === SUBMODULE_MODE || (isRepository(folder) && !ownFolders.has(folder));
    const foreign = new Set(folders.filter(isForeign));
    const inForeign = paths.filter((path) => foldersOf(path).some((folder) => foreign.has(folder)));
    return new Set([...ignored.filter((path) => !tracked.has(path)), ...inForeign]);
  }

  /** A name and an address run nothing, so ones that the user has set since the start are safe to take. */
  async #learnIdentity(): Promise<void> {
    const config = new Map(await readConfig(this.#live));
    const [name, email] = [config.get("user.name"), config.get("user.email")];
    this.#identity = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    };
  }
}

function isFile(root: string, path: string): boolean {
  const stats = hasRealFolders(root, path) ? statOf(`${root}/${path}`) : undefined;
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}

function explain(error: unknown): string {
  const text = messageOf(error);
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(text)?.[1];
  if (lock) return lockAdvice(lock);
  const script = new RegExp(`${SCRIPT_CHANGED}(.+)$`, "m").exec(text)?.[1];
  if (script)
    return `The git filter ${script} has changed since the goal started, so it was not run. Review it, then commit by hand.`;
  if (isDiskFull(error)) return "The disk is full. Free some space.";
  if (NO_IDENTITY.test(text)) {
    return "Git does not know who you are. Run `git config --global user.name NAME` and `git config --global user.email ADDRESS`.";
  }
  if (/failed to sign|signing ?key/i.test(text) || (error instanceof GitError && error.exitCode === null)) {
    return `Git could not sign or finish the commit (${lastLines(text)}). If your signing key is locked, unlock it.`;
  }
  return `Git could not commit: ${lastLines(text)}`;
}

function lastLines(text: string): string {
  return text.split("\n").slice(-4).join(" ");
}
