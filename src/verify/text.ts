import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Tree } from "../goal/records.ts";
import type { Workspace } from "../workspace/types.ts";

const MAX_FILE_BYTES = 32 * 1024 * 1024;

function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replaceAll("\r\n", "\n");
}

/** Null for anything but a readable, regular file of a sane size. */
export function fileText(path: string): string | null {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decode(readFileSync(path)) : null;
  } catch {
    return null;
  }
}

export async function treeTexts(workspace: Workspace, tree: Tree, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  return new Map([...(await workspace.read(tree, paths))].map(([path, bytes]) => [path, decode(bytes)]));
}
