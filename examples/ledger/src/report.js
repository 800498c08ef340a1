import { formatAmount } from "./money.js";

/** The balance of an account and its subaccounts at the end of the day `until`. */
export function balance(entries, name, until = "9999-12-31") {
  return entries
    .filter(({ date }) => date < until)
    .flatMap(({ postings }) => postings)
    .filter(({ account }) => account.startsWith(name))
    .reduce((total, { cents }) => total + cents, 0);
}

export function formatReport(entries, until) {
  const names = new Set(entries.flatMap(({ postings }) => postings.map(({ account }) => account)));
  const row = (name) => `${formatAmount(balance(entries, name, until)).padStart(10)}  ${name}`;
  return [...names].sort().map(row).join("\n");
}
