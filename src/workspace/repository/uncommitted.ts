import { orNo, records, run } from "../git.ts";
import { statOf } from "../paths.ts";
import type { Checkout } from "./head.ts";

export async function uncommittedPaths({ git, root, prefix }: Checkout): Promise<string[]> {
  const scope = ["--", `:(literal)${prefix}`].slice(0, prefix ? 2 : 0);
  // Looking inside a submodule would run git there, with whatever that one's config holds.
  const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
  const [changed, index] = await Promise.all([
    records(git, [...status, ...scope]),
    records(git, ["ls-files", "-z", "-v", "--stage", ...scope]),
  ]);
  const paths = new Set(changed.map((record) => record.slice(3).replace(/\/$/, "")));
  // People hide their local edits from `git status` with assume-unchanged (lower case) and skip-worktree (S).
  const flagged = index.flatMap((record) => {
    const [, id, path] = /^[a-zS] \d+ (\w+) \d\t(.*)$/s.exec(record) ?? [];
    return path?.isWellFormed() && statOf(`${root}/${path}`)?.isFile() ? [{ id, path }] : [];
  });
  if (flagged.length > 0) {
    const input = flagged.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
    const ids = (await run(git, ["hash-object", "--stdin-paths"], { input }).catch(orNo))?.split("\n");
    for (const [i, { id, path }] of flagged.entries()) if (ids?.[i] !== id) paths.add(path);
  }
  return [...paths]
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length))
    .sort();
}
