import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseJournal } from "../src/journal.js";
import { balance, formatReport } from "../src/report.js";

const entries = parseJournal(`
2026-01-05 Rent
  expenses:rent  900.00
  assets:bank
2026-01-31 Trailer hire
  expenses:rentals  45.00
  assets:bank
`);

test("a balance includes subaccounts", () => {
  assert.equal(balance(entries, "expenses"), 94500);
});

test("rentals is not a subaccount of rent", () => {
  assert.equal(balance(entries, "expenses:rent"), 90000);
});

test("a balance includes its last day", () => {
  assert.equal(balance(entries, "assets:bank", "2026-01-31"), -94500);
});

test("the report closes January", () => {
  const books = parseJournal(readFileSync(new URL("../books.journal", import.meta.url), "utf8"));
  assert.deepEqual(formatReport(books, "2026-01-31").split("\n"), [
    "  5,920.51  assets:bank",
    "    310.00  assets:cash",
    " -5,000.00  equity:owner",
    "     19.99  expenses:parts",
    "  1,200.00  expenses:rent",
    "      0.00  expenses:rentals",
    " -2,450.50  income:repairs",
  ]);
});
