import { closeSync, constants, fstatSync, ftruncateSync, lstatSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { markdownLines } from "../goal/input/markdown.ts";
import { decodeText, encodeLike } from "../goal/input/text.ts";
import { clipMiddle, plain } from "../goal/text.ts";

const PATTERNS_BYTES = 3000;
const TAIL_BYTES = 1500;
/** How far into the notes the patterns are looked for. They belong on top. */
const HEAD_BYTES = 65_536;
const ENTRY_CHARACTERS = 4000;
const LOG_BYTES = 262_144;

export interface Memory {
  /** The "Codebase Patterns" section of the agent's notes. */
  patterns: string;
  /** The end of the rest of those notes. */
  progress: string;
  /** The end of errors.log. */
  errors: string;
}

/** Bounded excerpts of the files that carry knowledge from turn to turn. A file that cannot be read gives nothing. */
export function readMemory(dir: string): Memory {
  const read = <Result>(name: string, use: (file: OpenFile) => Result) =>
    withFile(join(dir, name), constants.O_RDONLY, use);
  const notes = read("progress.txt", readNotes) ?? read("progress.md", readNotes) ?? { patterns: "", progress: "" };
  return { ...notes, errors: read("errors.log", (file) => lastLines(tailOf(file, TAIL_BYTES * 4))) ?? "" };
}

/** Appends to errors.log, and drops its older half when it is full. Never throws: the store has the same facts. */
export function logError(dir: string, text: string): void {
  withFile(join(dir, "errors.log"), constants.O_RDWR | constants.O_CREAT | constants.O_APPEND, (file) => {
    const entry = `${clipMiddle(plain(text).trim(), ENTRY_CHARACTERS)}\n\n`;
    const isFull = file.size > LOG_BYTES;
    const mark = encodeLike(file.start, "");
    if (isFull) {
      const kept = encodeLike(file.start, tailOf(file, LOG_BYTES / 2));
      ftruncateSync(file.fd);
      writeSync(file.fd, kept);
    }
    const isMidLine = /[^\n]$/.test(isFull ? "" : decodeFrom(file, file.size - 4));
    writeSync(file.fd, encodeLike(file.start, isMidLine ? `\n${entry}` : entry).subarray(mark.length));
  });
}

/** Whether a file only holds notes, so that a change to it is no progress. */
export function isNotes(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return /^\.?(?:(?:agent|claude|codex|ralph)[-_])?(?:(?:progress|notes|scratch(?:pad)?|learnings|journal|worklog|activity|handoff)\.(?:txt|md|log)|errors\.log|scratchpad)$/i.test(
    name,
  );
}

interface OpenFile {
  fd: number;
  size: number;
  /** The first bytes, which tell the encoding. */
  start: Buffer;
}

/**
 * The agent controls these files, and Goalpost runs outside its sandbox. So only a plain file with one name is used:
 * a link could lead to a file that the agent may not read or write, and a FIFO would block.
 */
function withFile<Result>(path: string, flags: number, use: (file: OpenFile) => Result): Result | null {
  let fd: number | undefined;
  try {
    // Windows has no O_NOFOLLOW; elsewhere that flag closes the gap between this look and the opening.
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) return null;
    fd = openSync(path, flags | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(fd);
    return stats.isFile() && stats.nlink === 1 ? use({ fd, size: stats.size, start: bytesAt(fd, 0, 3) }) : null;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) return null;
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function bytesAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

function decodeFrom({ fd, size, start }: OpenFile, position: number): string {
  const mark = encodeLike(start, "");
  // UTF-16 must be cut at an even offset.
  const from = Math.max(mark.length, position - (position % 2));
  return decodeText(Buffer.concat([mark, bytesAt(fd, from, Math.max(0, size - from))]));
}

function tailOf(file: OpenFile, length: number): string {
  const text = decodeFrom(file, file.size - length);
  return file.size > length ? fromNextLine(text) : text;
}

function readNotes(file: OpenFile): Omit<Memory, "errors"> {
  const head = decodeText(bytesAt(file.fd, 0, HEAD_BYTES));
  const lines = markdownLines(head);
  const at = lines.findIndex((line) => line.level > 0 && /^\P{L}{0,9}codebase patterns/iu.test(line.text));
  const heading = lines[at];
  if (!heading) return { patterns: "", progress: lastLines(tailOf(file, TAIL_BYTES * 4)) };
  const end = lines
    .slice(at + 1)
    .find((line) => line.kind === "rule" || (line.level > 0 && line.level <= heading.level));
  const rest =
    file.size > HEAD_BYTES
      ? tailOf(file, TAIL_BYTES * 4)
      : head.slice(0, heading.start) + head.slice(end?.start ?? head.length);
  return { patterns: firstLines(head.slice(heading.end, end?.start)), progress: lastLines(rest) };
}

function firstLines(text: string): string {
  const bytes = tidied(text);
  if (bytes.length <= PATTERNS_BYTES) return bytes.toString();
  const cut = bytes.lastIndexOf("\n", PATTERNS_BYTES);
  return `${bytes.toString("utf8", 0, cut > PATTERNS_BYTES / 2 ? cut : PATTERNS_BYTES).replace(/\uFFFD$/, "")}\n…`;
}

function lastLines(text: string): string {
  const bytes = tidied(text);
  return bytes.length <= TAIL_BYTES ? bytes.toString() : fromNextLine(bytes.subarray(-TAIL_BYTES).toString()).trim();
}

/** Drops the line that a cut went through, unless that is most of the text. */
function fromNextLine(text: string): string {
  const next = text.indexOf("\n") + 1;
  return next > 0 && next < text.length / 2 ? text.slice(next) : text.replace(/^\uFFFD+/, "");
}

function tidied(text: string): Buffer {
  return Buffer.from(plain(text.replace(/\r\n?/g, "\n")).trim());
}
