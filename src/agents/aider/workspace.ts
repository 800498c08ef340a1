import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contains, realPath } from "../../process/sandbox/rules.ts";

const MAP_CACHE = ".aider.tags.cache.v4";
const BORROWED = "made-for-goalpost";
const MAX_FILES = 20;
const MAX_FILE_BYTES = 200_000;

export function repositoryOf(folder: string): string | null {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? null : repositoryOf(dirname(folder));
}

/**
 * aider caches its map of a repository at the repository's root, and cannot be told otherwise.
 * The result removes that cache, unless it is the user's own. The mark tells them apart after a crash.
 */
export function borrowMapCache(repository: string): () => void {
  const cache = join(repository, MAP_CACHE);
  if (!lstatSync(cache, { throwIfNoEntry: false })) {
    mkdirSync(cache);
    writeFileSync(join(cache, ".gitignore"), "*\n", { flag: "wx" });
    writeFileSync(join(cache, BORROWED), "", { flag: "wx" });
  }
  const borrowed = existsSync(join(cache, BORROWED));
  return () => {
    if (borrowed) rmSync(cache, { recursive: true, force: true });
  };
}

/** aider opens a file that a prompt names only if git tracks it, which leaves out new work. */
export function filesNamedIn(prompt: string, cwd: string): string[] {
  const words = new Set(prompt.match(/[\p{L}\p{N}_./-]+/gu)?.map((word) => word.replace(/\.$/, "")));
  const paths = new Set(
    [...words]
      .filter((word) => /\w\.\w/.test(word))
      .map((word) => resolve(cwd, word))
      .filter((path) => existsSync(path)),
  );
  const isShowable = (path: string) => {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES && contains(realPath(cwd), realPath(path));
  };
  return [...paths].filter(isShowable).slice(0, MAX_FILES);
}
