import { formatAmount, parseAmount } from "./money.js";

/** Reads entries of the form `{ date, description, postings: [{ account, cents }] }`. */
export function parseJournal(text) {
  const entries = [];
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (/^\s*(;|$)/.test(line)) continue;
    const heading = /^(\d{4}-\d\d-\d\d) +(.+)$/.exec(line);
    const posting = /^\s+(\S+)(?:\s+(\S+))?\s*$/.exec(line);
    if (heading) {
      entries.push({ date: heading[1], description: heading[2], postings: [] });
    } else if (posting && entries.length > 0) {
      entries.at(-1).postings.push({ account: posting[1], cents: posting[2] ? parseAmount(posting[2]) : null });
    } else {
      throw new Error(`Line ${index + 1} is neither an entry nor a posting`);
    }
  }
  entries.forEach(settle);
  return entries;
}

function settle({ date, description, postings }) {
  const open = postings.filter(({ cents }) => cents === null);
  const sum = postings.reduce((total, { cents }) => total + (cents ?? 0), 0);
  if (open.length > 1) throw new Error(`${date} ${description} leaves out more than one amount`);
  if (open.length === 1) open[0].cents = -sum;
  else if (sum !== 0) throw new Error(`${date} ${description} is off by ${formatAmount(sum)}`);
}
