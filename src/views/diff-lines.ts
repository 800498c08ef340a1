import { type Line, lines, type Tone } from "./line.ts";

const TONES: Record<string, Tone> = { "+": "good", "-": "bad", "@": "quiet", d: "heading" };

export function diffLines(diff: string): Line[] {
  const rows = diff ? diff.trimEnd().split("\n") : [];
  return rows.flatMap((row) => lines(TONES[row.charAt(0)] ?? "plain", row));
}
