import type { Tokens } from "../goal/records.ts";

export const NO_TOKENS: Tokens = { input: 0, cached: 0, cacheWrite: 0, output: 0 };

/** Works out each of the four counts in the same way. */
export function eachCount(count: (key: keyof Tokens) => number): Tokens {
  return { input: count("input"), cached: count("cached"), cacheWrite: count("cacheWrite"), output: count("output") };
}
