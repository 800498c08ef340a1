import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";

// A file name need not be UTF-8. In one that is not, each high byte is held as a lone surrogate, so none is lost.
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function pathFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const parts = bytes.toString("latin1").split("/");
  if (parts.length > 1) return parts.map((part) => pathFromBytes(Buffer.from(part, "latin1"))).join("/");
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

export function pathToBytes(path: string): Buffer {
  if (path.isWellFormed()) return Buffer.from(path);
  const pieces = path.split(ESCAPED_BYTE);
  return Buffer.concat(pieces.map((piece, i) => (i % 2 ? Buffer.of(piece.charCodeAt(0) & 0xff) : Buffer.from(piece))));
}

/** The path in the form that the file system takes. */
export function native(path: string): string | Buffer {
  return path.isWellFormed() ? path : pathToBytes(path);
}

export function below(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** `a/b/c` lies in `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

const OUT_OF_REACH = new Set(["ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG", "ENXIO"]);

/** Undefined for a file that has gone, has become something else or may not be read. */
export function ifReachable<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error))) return undefined;
    throw error;
  }
}

const QUIET = { throwIfNoEntry: false };

export function statOf(path: string): Stats | undefined {
  return ifReachable(() => lstatSync(native(path), QUIET));
}

/** Whether the path's folders are all real ones, so that it is where its name says. */
export function hasRealFolders(root: string, path: string): boolean {
  return foldersOf(path).every((folder) => statOf(`${root}/${folder}`)?.isDirectory());
}
