import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Tree } from "../../goal/records.ts";
import type { Location } from "../git.ts";
import { foldersOf, ifReachable, native, statOf } from "../paths.ts";
import type { Objects } from "../snapshot/objects.ts";
import { writeFiles } from "../snapshot/restore.ts";
import { allFiles, compareTrees, MODE, modeOf } from "../snapshot/trees.ts";
import { onDisk } from "../storage.ts";
import type { Workspace } from "../types.ts";
import { backdate, bringExtra, linkNeighbours, redirected } from "./extras.ts";
import { makeScratch, removeScratch } from "./scratch.ts";

interface Original {
  dir: string;
  /** The snapshot of the folder as it is now. */
  current: Tree;
  /** What is in the folder but not in its snapshots. */
  leftOut: string[];
  location: Location | null;
}

/** The copy has the workspace's whole path inside the scratch folder, so its name and surroundings are the same. */
export async function copyTree(objects: Objects, tree: Tree, original: Original): ReturnType<Workspace["copy"]> {
  const scratch = await onDisk(tmpdir(), () => makeScratch(objects.dir));
  const twins = { real: original.dir, copy: join(scratch, original.dir), madeAt: Date.now() };
  const remove = () => removeScratch(scratch);
  try {
    await onDisk(scratch, async () => {
      mkdirSync(twins.copy, { recursive: true });
      const files = await allFiles(objects, tree);
      await writeFiles(objects, twins.copy, files);
      const differing = new Set((await compareTrees(objects, original.current, tree)).map(({ path }) => path));
      for (const [path, entry] of files) {
        if (!differing.has(path)) backdate(twins, join(twins.copy, path), statOf(join(twins.real, path)));
        if (modeOf(entry) !== MODE.symlink) continue;
        const link = native(join(twins.copy, path));
        const target = readlinkSync(link);
        unlinkSync(link);
        symlinkSync(redirected(twins, target), link);
      }
      for (const path of original.leftOut) {
        if (!path.isWellFormed() || foldersOf(path).some((folder) => files.has(folder))) continue;
        mkdirSync(dirname(join(twins.copy, path)), { recursive: true });
        bringExtra(twins, path);
      }
      linkNeighbours(twins, scratch);
      if (original.location) imitateRepository(original.location, join(scratch, original.location.root, ".git"));
    });
  } catch (error) {
    await remove();
    throw error;
  }
  return { dir: twins.copy, remove };
}

/** A repository of the copy's own, so that a check can ask git about history and can change nothing real. */
function imitateRepository({ gitDir, commonDir }: Location, twin: string): void {
  for (const folder of ["objects/info", "refs"]) mkdirSync(join(twin, folder), { recursive: true });
  writeFileSync(join(twin, "objects/info/alternates"), `${join(commonDir, "objects")}\n`);
  const config = ifReachable(() => readFileSync(join(commonDir, "config"), "utf8"));
  const formats = config?.match(/^\s*(objectformat|refstorage)\s*=.*$/gim) ?? [];
  writeFileSync(join(twin, "config"), `[core]\nrepositoryformatversion = 1\n[extensions]\n${formats.join("\n")}\n`);
  const own = readdirSync(gitDir).filter((name) => /^(HEAD|index|sharedindex\..*)$/.test(name));
  const shared = ["refs", "packed-refs", "reftable", "shallow", "info/exclude"];
  const filter = (path: string) => statOf(path)?.isSymbolicLink() === false;
  for (const [folder, names] of [
    [gitDir, own],
    [commonDir, shared],
  ] as const) {
    for (const name of names) {
      if (existsSync(join(folder, name))) cpSync(join(folder, name), join(twin, name), { recursive: true, filter });
    }
  }
}
