import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../../goal/errors.ts";
import { encodeLike, readInputBytes, readTextFile } from "../../goal/input/text.ts";
import { realPath } from "../../process/sandbox/rules.ts";
import type { Env } from "../../process/types.ts";
import { goalHome } from "../../store/home.ts";

/** A file's text before and after; null where it does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  /** What is put in, to show. A diff could show the user's own lines, and settings can hold keys. */
  added?: string;
}

export function changeOf(path: string, change: (text: string | null) => string | null, added?: string): FileChange {
  const before = existsSync(path) ? readTextFile(path) : null;
  return { path, before, after: change(before), added };
}

/** The names of the folders, files and keys that installing made, so that uninstalling removes no others. */
export class Receipt {
  readonly made: Set<string>;
  readonly #path: string;

  constructor(host: string, env: Env) {
    this.#path = join(goalHome(env), "installs", `${host}.json`);
    this.made = new Set(existsSync(this.#path) ? JSON.parse(readTextFile(this.#path)) : []);
  }

  /** Makes the changes. A link stays a link, and a file keeps its encoding and permissions. */
  apply(changes: FileChange[]): void {
    for (const { path, before, after } of changes) {
      try {
        if (after === null) rmSync(path, { force: true });
        else if (before !== null) replaceFile(realPath(path), after);
        else {
          for (let missing = path; !existsSync(missing); missing = dirname(missing)) this.made.add(missing);
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, after);
        }
      } catch (error) {
        throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
      } finally {
        mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
        writeFileSync(this.#path, JSON.stringify([...this.made]));
      }
    }
  }

  /** Removes the folders that were made and are empty again, and then itself. */
  close(): void {
    for (const path of [...this.made].sort().reverse()) {
      const isFolder = path.startsWith("/") && statSync(path, { throwIfNoEntry: false })?.isDirectory();
      if (isFolder && readdirSync(path).length === 0) rmdirSync(path);
    }
    rmSync(this.#path, { force: true });
  }
}

/** All at once, so that neither a crash nor a running agent sees half a file. */
function replaceFile(path: string, text: string): void {
  const draft = `${path}.goalpost-${process.pid}`;
  try {
    writeFileSync(draft, encodeLike(readInputBytes(path), text), { mode: statSync(path).mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
