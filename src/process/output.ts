import { StringDecoder } from "node:string_decoder";

const NEWLINE = 0x0a;
const DEFAULT_MAX_LINE_BYTES = 4 * 1024 * 1024;

/** Splits bytes into lines without their endings. A line is cut at `maxLineBytes`, and the rest of it is dropped. */
export function lineReader(onLine: (line: string) => void, maxLineBytes = DEFAULT_MAX_LINE_BYTES) {
  // Pages of an unfilled buffer cost no memory until a long line touches them.
  let pending: Buffer | undefined;
  let length = 0;

  function hold(chunk: Buffer, start: number, end: number) {
    if (start === end || length === maxLineBytes) return;
    pending ??= Buffer.allocUnsafeSlow(maxLineBytes);
    length += chunk.copy(pending, length, start, end);
  }

  function emit(line: string) {
    onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  }

  function flush() {
    const bytes = pending?.subarray(0, length) ?? Buffer.alloc(0);
    length = 0;
    emit(bytes.length === maxLineBytes ? wholeCharacters(bytes) : bytes.toString());
  }

  return {
    push(chunk: Buffer): void {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        if (length === 0 && end - start <= maxLineBytes) {
          emit(chunk.toString("utf8", start, end));
        } else {
          hold(chunk, start, end);
          flush();
        }
        start = end + 1;
      }
      hold(chunk, start, chunk.length);
    },
    end(): void {
      if (length > 0) flush();
    },
  };
}

/** Keeps the first and the last bytes of a stream of any length, in fixed memory. */
export function boundedOutput(headBytes: number, tailBytes: number) {
  const head = Buffer.allocUnsafe(headBytes);
  const ring = Buffer.allocUnsafe(tailBytes);
  let total = 0;

  return {
    push(chunk: Buffer): void {
      const forHead = total < headBytes ? chunk.copy(head, total) : 0;
      let from = Math.max(forHead, chunk.length - tailBytes);
      while (from < chunk.length) from += chunk.copy(ring, (total + from - headBytes) % tailBytes, from);
      total += chunk.length;
    },
    text(): string {
      const pastHead = total - headBytes;
      if (pastHead <= 0) return head.toString("utf8", 0, total);
      if (pastHead <= tailBytes) return Buffer.concat([head, ring.subarray(0, pastHead)]).toString();
      const oldest = pastHead % (tailBytes || 1);
      const tail = Buffer.concat([ring.subarray(oldest), ring.subarray(0, oldest)]);
      const note = `[... ${pastHead - tailBytes} bytes left out ...]`;
      return [wholeCharacters(head), note, fromFirstCharacter(tail)].filter(Boolean).join("\n");
    },
  };
}

/** The decoder holds back a character that the cut has split. */
function wholeCharacters(bytes: Buffer): string {
  return new StringDecoder().write(bytes);
}

function fromFirstCharacter(bytes: Buffer): string {
  const first = bytes.findIndex((byte) => byte >> 6 !== 0b10);
  return first === -1 ? "" : bytes.toString("utf8", first);
}
