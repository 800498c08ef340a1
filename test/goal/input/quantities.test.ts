import { expect, test } from "vitest";
import { parseCost, parseCount, parseDurationMs, parsePrice, parseTokens } from "../../../src/goal/input/quantities.ts";

const CASES = [
  ["a count", parseCount, { 20: 20, " 1,000 ": 1000, "２０": 20 }, ["banana", "0", "-1", "2.5", "1e3", "", null, [1]]],
  [
    "tokens",
    parseTokens,
    { "200k": 200_000, "1.5 M": 1_500_000, "200_000": 200_000 },
    ["1,5M", "200.000", "k", "200kb"],
  ],
  [
    "a time",
    parseDurationMs,
    { "90s": 90_000, "1h30m": 5_400_000, "2 Hours": 7_200_000 },
    ["10", "-5m", "abc 5m", "0s", "1,5h"],
  ],
  ["a cost", parseCost, { 5: 5, "$0.50": 0.5, "5 USD": 5 }, ["0", "0,50", "€5", "Infinity"]],
  ["a price", parsePrice, { 0: 0, "0.60": 0.6 }, ["-1", "free"]],
];

test.each(CASES)("reads %s, and refuses what could be misread", (_, parse, good, bad) => {
  for (const [text, amount] of Object.entries(good)) expect(parse(text), text).toBe(amount);
  for (const value of bad) expect(() => parse(value), String(value)).toThrow(/^expected .* but got /);
});
