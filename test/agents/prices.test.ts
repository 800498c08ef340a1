import { ANTHROPIC_MODELS } from "@earendil-works/pi-ai/providers/anthropic.models";
import { expect, test } from "vitest";
import { costOf, priceOf } from "../../src/agents/prices.ts";

const mine = { input: 7, output: 9 };

test.each(["claude-opus-4-6", "anthropic/claude-opus-4-6", "Claude-Opus-4-6[1m]", "claude-opus-4-6-20260205"])(
  "%s has its maker's price",
  async (name) => {
    const { input, output, cacheRead, cacheWrite } = ANTHROPIC_MODELS["claude-opus-4-6"].cost;
    expect(await priceOf(name, {})).toEqual({ input, output, cached: cacheRead, cacheWrite });
  },
);

test("a reseller's price applies only when the reseller is named", async () => {
  expect(await priceOf("kimi-k2.6", {})).toEqual(await priceOf("moonshotai/kimi-k2.6", {}));
  expect(await priceOf("moonshotai-cn/kimi-k2.6", {})).not.toEqual(await priceOf("kimi-k2.6", {}));
  expect(await priceOf("gpt-oss-120b", {})).toBeNull();
  expect(await priceOf("groq/openai/gpt-oss-120b", {})).not.toBeNull();
});

test.each(["", "constructor", "claude-opus", "ollama/glm-5.4", "../x/y", "google/gemma-4-31b-it"])(
  "%j has no price",
  async (name) => expect(await priceOf(name, {})).toBeNull(),
);

test("the user's prices fill the catalogue's gaps", async () => {
  expect(await priceOf("ollama/Coder", { coder: mine })).toBe(mine);
  expect(await priceOf("google/gemma-4-31b-it", { "google/gemma-4-31b-it": mine })).toBe(mine);
});

test("each kind of token has its rate, and a missing cache rate is the input rate", () => {
  const tokens = { input: 1e6, cached: 2e6, cacheWrite: 3e6, output: 4e6 };
  expect(costOf(tokens, { input: 1, cached: 10, cacheWrite: 100, output: 1000 })).toBe(4321);
  expect(costOf(tokens, mine)).toBe(6 * 7 + 4 * 9);
});
