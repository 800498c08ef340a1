import parseDuration from "parse-duration";
import { InputError } from "../errors.ts";
import { show } from "./text.ts";

// Separators stand only between groups of three digits, so that a decimal comma is refused and not misread.
const WHOLE = String.raw`(?:[1-9]\d{0,2}(?:[,_ ]\d{3})+|\d+)`;
const DECIMAL = String.raw`(?:${WHOLE}(?:\.\d+)?|\.\d+)`;
const TIME_UNIT = "ms|(?:milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)";

const COUNT = new RegExp(`^${WHOLE}$`);
const SCALED = new RegExp(`^(${DECIMAL}) ?([kmb])$`);
const DOLLARS = new RegExp(String.raw`^(?:(?:us)?\$|usd)? ?(${DECIMAL}) ?(?:\$|usd)?$`);
const DURATION = new RegExp(String.raw`^(?:(?:\d+(?:\.\d+)?|\.\d+) ?(?:${TIME_UNIT})(?:,? )?)+$`);
const SCALES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };

/** A whole number from 1. */
export function parseCount(value: unknown): number {
  return positive(wholeNumber(spelling(value)), value, "a whole number above 0, such as 20");
}

export function parseTokens(value: unknown): number {
  const text = spelling(value);
  const [, digits, scale = ""] = SCALED.exec(text) ?? [];
  const tokens = digits === undefined ? wholeNumber(text) : Math.round(toNumber(digits) * (SCALES[scale] ?? 1));
  return positive(tokens, value, "a number of tokens above 0, such as 200k, 1.5M or 200,000");
}

export function parseDurationMs(value: unknown): number {
  const text = spelling(value);
  const ms = DURATION.test(text) ? Math.round(parseDuration(text.replaceAll(",", "")) ?? 0) : 0;
  return positive(ms, value, "a time above 0 with its unit, such as 90s, 10m or 1h30m");
}

/** US dollars. */
export function parseCost(value: unknown): number {
  return positive(dollars(value), value, "an amount of US dollars above 0, such as 5 or 0.50");
}

/** US dollars per million tokens; a local model's price is 0. */
export function parsePrice(value: unknown): number {
  return dollars(value) === 0 ? 0 : positive(dollars(value), value, "US dollars per million tokens, such as 0.60");
}

function spelling(value: unknown): string {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return text.length > 64 ? "" : text.normalize("NFKC").toLowerCase();
}

function toNumber(digits: string | undefined): number {
  return Number(digits?.replace(/[,_ ]/g, ""));
}

function wholeNumber(text: string): number {
  return toNumber(COUNT.exec(text)?.[0]);
}

function dollars(value: unknown): number {
  return toNumber(DOLLARS.exec(spelling(value))?.[1]);
}

function positive(amount: number, value: unknown, expected: string): number {
  if (amount > 0 && amount <= Number.MAX_SAFE_INTEGER) return amount;
  throw new InputError(`expected ${expected}, but got ${show(value)}.`);
}
