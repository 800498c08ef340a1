import type { ChildProcess } from "node:child_process";
import { closeSync, readSync } from "node:fs";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import type { Pipe, StandardPipes } from "./pipes.ts";
import type { Command } from "./types.ts";

/** How long output may trail a child's end while a descendant, such as a `tee`, holds the pipes. */
const TRAILING_MS = 100;
const READ_BYTES = 64 * 1024;
/** Enough to empty the largest pipe, and a bound on a descendant that never stops writing. */
const LAST_READS = 16;

let readBuffer: Buffer | undefined;

export interface Streams {
  input: Writable;
  /** Delivers what is left. Later output is read and dropped, so that background jobs can go on writing. */
  drain(): Promise<void>;
}

export function connectStreams(child: ChildProcess, pipes: StandardPipes | null, command: Command): Streams {
  if (pipes) closeSync(pipes[0].read);
  const input = pipes ? new Socket({ fd: pipes[0].write, readable: false }) : (child.stdin as Socket);
  input.on("error", ignoreClosedPeer);
  const outputs = [
    readOutput(pipes?.[1] ?? (child.stdout as Socket), (chunk) => command.onStdout?.(chunk)),
    readOutput(pipes?.[2] ?? (child.stderr as Socket), (chunk) => command.onStderr?.(chunk)),
  ];
  return {
    input,
    async drain() {
      input.destroy();
      await Promise.all(outputs.map((drain) => drain()));
    },
  };
}

/** A child is free to end, or to close its input, without reading it. */
export function ignoreClosedPeer(): void {}

function readOutput(source: Pipe | Socket, onChunk: (chunk: Buffer) => void): () => Promise<void> {
  readBuffer ??= Buffer.allocUnsafeSlow(READ_BYTES);
  const buffer = readBuffer;
  let listening = true;
  const deliver = (chunk: Buffer) => {
    if (listening) onChunk(chunk);
    return true;
  };
  const onread = { buffer, callback: (length: number) => deliver(buffer.subarray(0, length)) };
  const socket =
    source instanceof Socket ? source.on("data", deliver) : new Socket({ fd: source.read, writable: false, onread });
  if (!(source instanceof Socket)) closeSync(source.write);
  socket.on("error", ignoreClosedPeer).resume();

  return async () => {
    if (!socket.destroyed) await closedOrLate(socket);
    for (let reads = 0; !(source instanceof Socket) && !socket.destroyed && reads < LAST_READS; reads++) {
      const length = readWaiting(source.read, buffer);
      if (length === 0) break;
      onread.callback(length);
    }
    listening = false;
    socket.unref();
  };
}

function closedOrLate(socket: Socket): Promise<void> {
  return new Promise((resolve) => {
    // The immediate lets input be polled once more, should the timer fire after a stall.
    const timer = setTimeout(() => setImmediate(resolve), TRAILING_MS);
    socket.once("close", () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

function readWaiting(fd: number, buffer: Buffer): number {
  try {
    return readSync(fd, buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return 0;
    throw error;
  }
}
