import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAmount, parseAmount } from "../src/money.js";

test("an amount is written with two decimals", () => {
  assert.equal(formatAmount(120005), "1,200.05");
});

test("reading an amount loses no cent", () => {
  assert.equal(parseAmount("19.99"), 1999);
});

test("an amount may have thousands separators", () => {
  assert.equal(parseAmount("1,200.50"), 120050);
});

test("a negative amount has one minus sign", () => {
  assert.equal(formatAmount(-1250), "-12.50");
  assert.equal(formatAmount(-5), "-0.05");
});
