import type { Env } from "../goal/env.ts";
import type { Tree } from "../goal/records.ts";
import { GitError, stream } from "./git.ts";
import { Objects } from "./snapshot/objects.ts";
import { allFiles, compareTrees, findFiles, idOf } from "./snapshot/trees.ts";
import { damaged } from "./storage.ts";
import type { Snapshots } from "./types.ts";

const DEFAULT_DIFF_BYTES = 64 << 20;
const PATHS_PER_COMMAND = 200;

/** A goal's snapshots, for any process and at any time. It writes nothing, and needs no workspace. */
export function readSnapshots({ stateDir, env }: { stateDir: string; env: Env }): Snapshots {
  return snapshotsIn(new Objects(stateDir, env));
}

export function snapshotsIn(objects: Objects): Snapshots {
  return {
    changes: (from, to) => compareTrees(objects, from, to),
    list: async (tree) => [...(await allFiles(objects, tree)).keys()],

    async read(tree, paths) {
      const files = await findFiles(objects, tree, paths);
      const contents = await objects.readAll(Array.from(files.values(), idOf));
      return new Map(Array.from(files, ([path, entry]) => [path, Buffer.from(contents.get(idOf(entry)) ?? "")]));
    },

    async diff(from, to, { paths, maxBytes = DEFAULT_DIFF_BYTES } = {}) {
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of patches(objects, from, to, paths)) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > maxBytes) break;
      }
      const patch = Buffer.concat(chunks);
      if (size <= maxBytes) return patch.toString();
      const wholeLines = patch.subarray(0, patch.subarray(0, maxBytes).lastIndexOf(10) + 1);
      return `${wholeLines}[The diff is cut here: it is longer than ${maxBytes} bytes.]\n`;
    },
  };
}

async function* patches(objects: Objects, from: Tree, to: Tree, paths?: string[]): AsyncGenerator<Buffer> {
  if (from === to) return;
  const args = ["--literal-pathspecs", "diff-tree", "-r", "-p", "-M", "--end-of-options", from, to, "--"];
  try {
    if (!paths) return yield* stream(objects.git, args);
    for (let start = 0; start < paths.length; start += PATHS_PER_COMMAND) {
      yield* stream(objects.git, [...args, ...paths.slice(start, start + PATHS_PER_COMMAND)]);
    }
  } catch (error) {
    throw error instanceof GitError ? damaged(objects.dir, error.message) : error;
  }
}
