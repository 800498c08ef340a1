import { stripVTControlCharacters } from "node:util";
import { lineReader } from "../process/output.ts";
import type { AgentEvent } from "./agent.ts";

const FIRST_LINES = 300;
const MAX_LINE_BYTES = 2000;
const PACE_MS = 1000;
const ALIVE_PACE_MS = 50;

/** Shows a command's output as it comes: its first lines, then at most one a second. The rest is never decoded. */
export function commandProgress(emit: (event: AgentEvent) => void) {
  let shown = 0;
  let shownAt = 0;
  let aliveAt = Number.NEGATIVE_INFINITY;
  /** Null while output is being passed over. */
  let lines: ReturnType<typeof lineReader> | null = lineReader(show, MAX_LINE_BYTES);

  const muted = () => shown >= FIRST_LINES && performance.now() - shownAt < PACE_MS;

  function show(line: string) {
    if (muted()) return;
    shown += 1;
    shownAt = performance.now();
    const text = stripVTControlCharacters(line).trimEnd();
    if (text) emit({ type: "text", text });
  }

  function alive() {
    if (performance.now() - aliveAt < ALIVE_PACE_MS) return;
    aliveAt = performance.now();
    emit({ type: "alive" });
  }

  function push(chunk: Buffer) {
    alive();
    if (muted()) {
      lines = null;
    } else if (lines) {
      lines.push(chunk);
    } else if (chunk.includes("\n")) {
      lines = lineReader(show, MAX_LINE_BYTES);
      lines.push(chunk.subarray(chunk.indexOf("\n") + 1));
    }
  }

  return { push, alive, end: () => lines?.end() };
}
