import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { lineReader } from "../process/output.ts";

const CHUNK_BYTES = 64 * 1024;

/** Follows a log that an agent appends to, and that need not exist yet. Each call hands over the new whole lines. */
export function followFile(path: string, from: "start" | "end", onLine: (line: string) => void): () => void {
  const sizeNow = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const lines = lineReader(onLine, CHUNK_BYTES);
  let offset = from === "end" ? sizeNow() : 0;

  return () => {
    const size = sizeNow();
    if (size <= offset) return;
    // The agent can write this folder, and a pipe in the file's place must not hang Goalpost.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      for (let count = 1; count > 0 && offset < size; offset += count) {
        count = readSync(file, chunk, 0, chunk.length, offset);
        lines.push(chunk.subarray(0, count));
      }
    } finally {
      closeSync(file);
    }
  };
}
