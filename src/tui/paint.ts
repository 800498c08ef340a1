import { styleText } from "node:util";
import { truncateToWidth } from "@earendil-works/pi-tui";
import { painted, type Tone } from "../views/line.ts";

/** Only the terminal's own sixteen colours are used, so that the view suits any theme. */
export function paint(tone: Tone, text: string): string {
  return painted({ text, tone }, process.stdout);
}

export function accent(text: string): string {
  return styleText("cyan", text, { stream: process.stdout });
}

/** Cut to this many columns. */
export function fitted(text: string, width: number): string {
  return truncateToWidth(text, width, "…");
}

/** Keys or commands, each with what it does. */
export function hints(pairs: (readonly [key: string, effect: string])[]): string[] {
  return pairs.map(([key, effect]) => `${accent(key)} ${paint("quiet", effect)}`);
}
