#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { parseJournal } from "../src/journal.js";
import { formatReport } from "../src/report.js";

const [file, until] = process.argv.slice(2);
try {
  if (!file) throw new Error("Usage: ledger JOURNAL [DATE]");
  console.log(formatReport(parseJournal(readFileSync(file, "utf8")), until));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
