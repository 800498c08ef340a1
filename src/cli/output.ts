import { once } from "node:events";
import { plain } from "../goal/text.ts";
import { diffLines } from "../views/diff-lines.ts";
import { type Line, painted } from "../views/line.ts";

export function print(lines: Line[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.map((line) => painted(line, process.stdout)).join("\n")}\n`);
}

/** JSON escapes most control characters; these are the rest that a terminal acts on. */
export function printJson(value: unknown): void {
  const json = JSON.stringify(value).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  process.stdout.write(`${json}\n`);
}

export function printText(text: string): void {
  process.stdout.write(`${plain(text).trimEnd()}\n`);
}

/** A pipe gets the diff as it is, so that it can be applied. */
export function printDiff(diff: string): void {
  if (!process.stdout.isTTY) return void process.stdout.write(diff);
  print(diffLines(diff));
}

/** Waits for a slow reader, so that a long log is not held in memory. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}

export function bell(): void {
  if (process.stderr.isTTY) process.stderr.write("\u0007");
}

export function isTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Asks a question on the terminal. Anything but yes is no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = (await import("node:readline/promises")).createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
