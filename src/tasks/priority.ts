const RANKS = [
  /^(critical|urgent|highest|blocker)/,
  /^(high|must|高)/,
  /^(med|normal|should|中)/,
  /^(low|could|nice|低)/,
];

/** A number, `P1` or a word such as `high`; null for anything else. Lowest first. */
export function parsePriority(text: string): number | null {
  const word = text.trim().toLowerCase();
  const number = /^p?(-?\d{1,15}(?:\.\d+)?)(?![\w.,])/.exec(word)?.[1];
  if (number !== undefined) return Number(number);
  const rank = RANKS.findIndex((pattern) => pattern.test(word));
  return rank < 0 ? null : rank;
}
