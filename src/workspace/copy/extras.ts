import {
  constants,
  copyFileSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifReachable, isWithin, native, statOf } from "../paths.ts";
import { isBuildOutput, isCache } from "../snapshot/generated.ts";

/** An ignored folder past these limits is linked to, package by package, and not copied. */
const MOST_COPIED = { files: 30_000, bytes: 512 << 20 };
const LARGEST_SCRIPT = 1 << 20;
/** Folders that hold packages or their launchers, and so are where installers and caches write. */
const PACKAGE_SHELF = /^(node_modules|@.+|\.?bin|lib|python[\d.]+t?|site-packages)$/;
const RUNNER_CACHE = /\/node_modules\/\.(cache|vite|vite-temp|vitest)$/;
/** Files in which Python's installers and CMake write down where the project is. */
const NAMES_THE_PROJECT = /\/(\.?bin\/[^/]+|__editable__[^/]*\.py|[^/]+\.(pth|egg-link|cmake)|CMakeCache\.txt)$/;

interface Twins {
  real: string;
  copy: string;
  madeAt: number;
}

/** Gives the copy something that snapshots leave out, such as installed dependencies, a build or an `.env` file. */
export function bringExtra(twins: Twins, path: string): void {
  const from = join(twins.real, path);
  const isFolder = statOf(from)?.isDirectory();
  if (isFolder && isCache(basename(path))) return;
  const small = isSmall(from);
  // A build would write through links, so one that is too large to copy is made afresh.
  if (small || !isFolder || !isBuildOutput(basename(path))) bring(twins, from, join(twins.copy, path), small, true);
}

/** Makes a file as old as its original, so that `make` rebuilds just what depends on the files that differ. */
export function backdate({ madeAt }: Twins, path: string, original: Stats | undefined): void {
  const seconds = Math.min(original?.mtimeMs ?? 0, madeAt - 2000) / 1000;
  lutimesSync(native(path), seconds, seconds);
}

/** A symlink's target, turned to the copy if it names the real workspace. */
export function redirected({ real, copy }: Twins, target: string): string {
  return isWithin(real, target) ? copy + target.slice(real.length) : target;
}

function bring(twins: Twins, from: string, to: string, whole: boolean, top = false): void {
  const stats = statOf(from);
  if (!stats || statOf(to) || RUNNER_CACHE.test(from) || basename(from) === "__pycache__") return;
  if (stats.isSymbolicLink()) symlinkSync(redirected(twins, readlinkSync(from)), to);
  else if (stats.isDirectory() && (whole || top || PACKAGE_SHELF.test(basename(from)))) {
    mkdirSync(to);
    for (const name of ifReachable(() => readdirSync(from)) ?? []) {
      if (name !== ".git" || whole) bring(twins, join(from, name), join(to, name), whole);
    }
  } else if (stats.isFile() && (whole || stats.size <= LARGEST_SCRIPT)) {
    ifReachable(() => {
      const text = stats.size <= LARGEST_SCRIPT && NAMES_THE_PROJECT.test(from) ? readFileSync(from) : undefined;
      if (text?.includes(twins.real) && !text.includes(0))
        writeFileSync(to, moved(twins, `${text}`), { mode: stats.mode });
      else copyFileSync(from, to, constants.COPYFILE_FICLONE);
      backdate(twins, to, stats);
    });
  } else if (stats.isFile() || stats.isDirectory()) symlinkSync(from, to);
}

function moved({ real, copy }: Twins, text: string): string {
  const [first = "", ...rest] = text.split(real);
  return first + rest.map((after) => (/^[\w.-]/.test(after) ? real : copy) + after).join("");
}

function isSmall(top: string): boolean {
  const queue = [top];
  let bytes = 0;
  for (const path of queue) {
    const stats = statOf(path);
    bytes += stats?.size ?? 0;
    if (bytes > MOST_COPIED.bytes || queue.length > MOST_COPIED.files) return false;
    if (stats?.isDirectory())
      for (const name of ifReachable(() => readdirSync(path)) ?? []) queue.push(join(path, name));
  }
  return true;
}

/** Links in what lies beside the workspace and its parents, so that `../` and a monorepo's dependencies resolve. */
export function linkNeighbours({ real, copy }: Twins, scratch: string): void {
  for (let [own, twin] = [real, copy]; own !== dirname(own); [own, twin] = [dirname(own), dirname(twin)]) {
    for (const name of ifReachable(() => readdirSync(dirname(own))) ?? []) {
      const neighbour = join(dirname(own), name);
      if (neighbour !== own && neighbour !== scratch && name !== ".git" && !isCache(name))
        symlinkSync(neighbour, join(dirname(twin), name));
    }
  }
}
