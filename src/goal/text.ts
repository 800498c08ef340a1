import { stripVTControlCharacters } from "node:util";

export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).toWellFormed()}…`;
}

/** Keeps both ends of a long text. */
export function clipMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const gap = `\n[… ${text.length - max} characters left out …]\n`;
  return (text.slice(0, max / 2) + gap + text.slice(-max / 2)).toWellFormed();
}

/** Text that cannot move a terminal's cursor, change its state or reorder what it shows. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** Plain text on one line, with single spaces. */
export function oneLine(text: string, max = Number.POSITIVE_INFINITY): string {
  return clip(plain(text.replace(/\s/g, " ")).replace(/ +/g, " ").trim(), max);
}

/** The first line that says something, without its heading mark. */
export function headline(text: string, max = 80): string {
  return clip(plain(/[^\s#].*/.exec(text)?.[0] ?? "").trim(), max);
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Intl would add milliseconds to the start of every command. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function listed(items: readonly string[], max = 8): string {
  const shown = items.slice(0, max).join(", ");
  return items.length > max ? `${shown} and ${grouped(items.length - max)} more` : shown;
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
}
