import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError, messageOf } from "../errors.ts";

const MAX_MEGABYTES = 16;
export const MAX_INPUT_BYTES = MAX_MEGABYTES * 2 ** 20;

/** UTF-8, unless a byte-order mark says UTF-16. The mark is dropped; line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The way back from `decodeText`: the text in the encoding of `original`, with its byte-order mark. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const start = Buffer.from(original.subarray(0, 3)).toString("hex");
  if (start.startsWith("fffe")) return Buffer.from(`\uFEFF${text}`, "utf16le");
  if (start.startsWith("feff")) return Buffer.from(`\uFEFF${text}`, "utf16le").swap16();
  return Buffer.from(start === "efbbbf" ? `\uFEFF${text}` : text);
}

/** Like `decodeText`, but refuses what is too large, or would reach the agent garbled. */
export function decodeInput(bytes: Uint8Array, name: string): string {
  checkSize(bytes.length, name);
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new InputError(`${name} is not a text file. Save it as plain text in UTF-8.`);
  const garbled = text.indexOf("\uFFFD");
  if (garbled >= 0 && !encodeLike(bytes, text).equals(bytes)) {
    throw new InputError(`${name}:${lineAt(text, garbled)}: this is not valid UTF-8. Save the file as UTF-8.`);
  }
  return text;
}

export function readTextFile(path: string): string {
  return decodeInput(readInputBytes(path), path);
}

export function readInputBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new InputError(`${path} is a folder. Name a file in it.`);
    if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new InputError(`${path} is a device. Name a file.`);
    checkSize(stats.size, path);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if ((error as NodeJS.ErrnoException).code === "ENOENT") {
      throw new InputError(`${path} does not exist. Check the path, or create the file.`);
    }
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

function checkSize(bytes: number, name: string): void {
  if (bytes <= MAX_INPUT_BYTES) return;
  throw new InputError(`${name} is larger than the limit of ${MAX_MEGABYTES} MB. Move the bulk to other files.`);
}

/** Text pasted from a page has no-break spaces. Where `syntax` matches they become spaces; offsets stay. */
export function withPlainSpaces(text: string, syntax: RegExp): string {
  return text.includes("\u00A0") ? text.replace(syntax, (match) => match.replaceAll("\u00A0", " ")) : text;
}

/** The line, from 1, that holds this offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** A file's name and text, for errors that name a line. */
export interface Source {
  name: string;
  text: string;
}

export function placeOf({ name, text }: Source, offset: number): string {
  return `${name}:${lineAt(text, offset)}`;
}

export function failAt(source: Source, offset: number, problem: string): never {
  throw new InputError(`${placeOf(source, offset)}: ${problem}`);
}

/** A value as an error message shows it: quoted, on one line, short, with control characters escaped. */
export function show(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "function") return "a function";
  if (typeof value === "object") return value instanceof Date ? "a date" : "a set of keys";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value).replace(/\p{Cc}/gu, "?");
}
