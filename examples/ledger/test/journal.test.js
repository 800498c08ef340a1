import assert from "node:assert/strict";
import { test } from "node:test";
import { parseJournal } from "../src/journal.js";

test("a posting with no amount takes the remainder", () => {
  const [entry] = parseJournal("; Paid in cash.\n2026-01-05 Oil\n  expenses:parts  12.50\n  assets:cash\n");
  assert.deepEqual(entry.postings[1], { account: "assets:cash", cents: -1250 });
});

test("an entry that does not balance is refused", () => {
  assert.throws(() => parseJournal("2026-01-05 Oil\n  expenses:parts  12.50\n  assets:cash  -12.00\n"), /off by 0.50/);
});
