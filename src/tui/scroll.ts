import { type Component, ScrollView, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Line } from "../views/line.ts";
import { accent, paint } from "./paint.ts";

/** Lines that wrap to the terminal's width. Each is wrapped once for a width, so a frame costs little however many there are. */
export class Lines implements Component {
  readonly #most: number;
  #lines: Line[] = [];
  #rows: string[] = [];
  #wrapped = 0;
  #width = 0;

  /** Past `most` lines, the older half is dropped. */
  constructor(most = Number.POSITIVE_INFINITY) {
    this.#most = most;
  }

  add(lines: Line[]): void {
    for (const line of lines) this.#lines.push(line);
    if (this.#lines.length > this.#most) this.set(this.#lines.slice(-this.#most / 2));
  }

  set(lines: Line[]): void {
    this.#lines = [...lines];
    this.invalidate();
  }

  replace(old: Line, lines: Line[]): void {
    this.set(this.#lines.flatMap((line) => (line === old ? lines : line)));
  }

  invalidate(): void {
    this.#width = 0;
  }

  render(width: number): readonly string[] {
    if (width !== this.#width) [this.#rows, this.#wrapped, this.#width] = [[], 0, width];
    const fresh = this.#lines.slice(this.#wrapped).flatMap((line) => wrapped(line, width - 2));
    // The renderer takes the same array to mean the same rows.
    if (fresh.length > 0) this.#rows = this.#rows.concat(fresh.map((row) => ` ${row}`));
    this.#wrapped = this.#lines.length;
    return this.#rows;
  }
}

export function scrolling(lines: Lines, follow: "end" | "none"): ScrollView {
  return new ScrollView(lines, {
    follow,
    primary: true,
    scrollbar: follow === "end" ? "auto" : "always",
    scrollbarTrackStyle: () => " ",
    scrollbarThumbStyle: accent,
  });
}

/** Later rows keep the line's indent and quotation bar, so that an agent's words never pass for Goalpost's. */
export function wrapped({ text, tone }: Line, width: number): string[] {
  if (visibleWidth(text) <= width) return [paint(tone, text)];
  const [prefix = ""] = /^ {0,12}(?:[│→✓✗] )?/.exec(text) ?? [];
  const indent = prefix.replace(/[^│]/g, " ");
  return wrapTextWithAnsi(text.slice(prefix.length), Math.max(2, width - prefix.length)).map((row, index) =>
    paint(tone, (index === 0 ? prefix : indent) + row),
  );
}
