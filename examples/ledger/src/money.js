/** "1,200.50" is 120050 cents. */
export function parseAmount(text) {
  if (!/^-?\d[\d,]*(\.\d{1,2})?$/.test(text)) throw new Error(`"${text}" is not an amount`);
  return Math.trunc(Number.parseFloat(text) * 100);
}

export function formatAmount(cents) {
  const whole = Math.floor(cents / 100).toLocaleString("en-US");
  return `${whole}.${String(cents % 100).padStart(2, "0")}`;
}
