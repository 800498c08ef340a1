import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import fs, { constants, type Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { getSystemErrorMessage } from "node:util";
import { decodeText } from "../../../goal/input/text.ts";
import type { TurnRequest } from "../../agent.ts";
import { inFolder, locate, makeFolders, withFile } from "./places.ts";

const MAX_MEGABYTES = 16;

const ENCODERS = {
  efbbbf: (text: string) => Buffer.from(text),
  fffe: (text: string) => Buffer.from(text, "utf16le"),
  feff: (text: string) => Buffer.from(text, "utf16le").swap16(),
};

export interface TextFile {
  text: string;
  /** The byte-order mark in hexadecimal, which also names the encoding. */
  mark: keyof typeof ENCODERS | null;
}

/** `lossy`: writing the text back would not give the same bytes. */
export function readConfined(turn: TurnRequest, path: string): TextFile & { lossy: boolean } {
  const real = locate(turn, path, "read");
  const bytes = explained(`Cannot read ${path}`, () =>
    inFolder(dirname(real), (folder) =>
      withFile(`${folder}/${basename(real)}`, constants.O_RDONLY, (file) => {
        const stats = fs.fstatSync(file);
        checkKind(stats, path);
        if (stats.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`${path} is over ${MAX_MEGABYTES} MB. Use search.`);
        return fs.readFileSync(file);
      }),
    ),
  );
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new Error(`${path} is not a text file.`);
  const mark = (["efbbbf", "fffe", "feff"] as const).find((hex) => bytes.toString("hex", 0, 3).startsWith(hex)) ?? null;
  return { text, mark, lossy: mark ? !encode({ text, mark }).equals(bytes) : !isUtf8(bytes) };
}

/** Replaces the file in one step, so that a kill or a full disk leaves the old one whole. */
export function writeConfined(turn: TurnRequest, path: string, content: TextFile): void {
  const real = locate(turn, path, "write");
  explained(`Cannot write ${path}`, () => {
    makeFolders(turn, dirname(real));
    inFolder(dirname(real), (folder) => {
      const [target, draft] = [`${folder}/${basename(real)}`, `${folder}/.goal-${randomUUID()}`];
      const old = fs.lstatSync(target, { throwIfNoEntry: false });
      if (old) {
        checkKind(old, path);
        fs.accessSync(target, constants.W_OK);
      }
      try {
        withFile(draft, constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL, (file) => {
          if (old && process.getuid?.() === 0) fs.fchownSync(file, old.uid, old.gid);
          if (old) fs.fchmodSync(file, old.mode & 0o777);
          fs.writeFileSync(file, encode(content));
        });
        fs.renameSync(draft, target);
      } finally {
        fs.rmSync(draft, { force: true });
      }
    });
  });
}

function encode({ text, mark }: TextFile): Buffer {
  return mark ? ENCODERS[mark](`\uFEFF${text}`) : Buffer.from(text);
}

function checkKind(stats: Stats, path: string): void {
  if (stats.isDirectory()) throw new Error(`${path} is a folder. To list it, use search with no pattern.`);
  if (!stats.isFile()) throw new Error(`${path} is not an ordinary file.`);
}

/** The system's own message would name the descriptor's path, not the one that the model gave. */
function explained<T>(attempt: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    throw errno ? new Error(`${attempt}: ${getSystemErrorMessage(errno)}.`) : error;
  }
}
