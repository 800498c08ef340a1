const UNIT_MS = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const SPAN = /(\d+(?:\.\d+)?) ?(ms|mil|s|m|h|d)[a-z]*/gi;
const LEAD = "(?:try again|retry(?:ing)?|resets?)";

const EPOCH = /(?:resets?_?at\W{1,4}|limit reached\|)(\d{10})\b/i;
const SECONDS = /resets_in_seconds\W{1,4}(\d+)/i;
const AFTER = new RegExp(
  String.raw`(?:${LEAD} (?:in|after) |retryDelay\W{1,6})~?((?:${SPAN.source}(?:,? (?:and )?)?)+)`,
  "i",
);
const TIMESTAMP = new RegExp(String.raw`${LEAD} (?:at |on )?(\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:\d\d)?)`, "i");
const CLOCK = new RegExp(
  String.raw`${LEAD} (?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?`,
  "i",
);

/** When a response's headers say to try again, in epoch milliseconds. */
export function resetInHeaders(headers: Record<string, string | undefined>, now: number): number | undefined {
  const header = (name: string) =>
    Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] || undefined;
  const after = header("retry-after");
  return [now + Number(header("retry-after-ms")), now + Number(after) * 1000, Date.parse(after ?? "")].find(
    Number.isFinite,
  );
}

/** When an error's text says to try again, in epoch milliseconds. */
export function resetInText(text: string, now: number): number | undefined {
  const spans = AFTER.exec(text)?.[1];
  const clock = CLOCK.exec(text);
  return [
    Number(EPOCH.exec(text)?.[1]) * 1000,
    now + Number(SECONDS.exec(text)?.[1]) * 1000,
    spans && now + spanMs(spans),
    Date.parse(TIMESTAMP.exec(text)?.[1] ?? ""),
    clock && nextTimeOnClock(clock, now),
  ].find((time): time is number => Number.isFinite(time));
}

function spanMs(spans: string): number {
  let total = 0;
  for (const [, count, unit = ""] of spans.matchAll(SPAN)) {
    total += Number(count) * UNIT_MS[unit.toLowerCase() as keyof typeof UNIT_MS];
  }
  return Math.ceil(total);
}

/** The next moment at which the clock shows this time, in the named zone or else the local one. */
function nextTimeOnClock([, month, day, hour, minute = "0", half, zone]: RegExpExecArray, now: number): number {
  const wall = new Date(now + zoneOffset(zone, now));
  const shown = wall.getTime();
  wall.setUTCHours((Number(hour) % 12) + (half?.toLowerCase() === "p" ? 12 : 0), Number(minute), 0, 0);
  if (month) wall.setUTCMonth(new Date(`${month} 1 2000`).getMonth(), Number(day));
  // The text drops the seconds, so a time in the current minute is still to come.
  if (wall.getTime() + 60_000 <= shown) {
    if (month) wall.setUTCFullYear(wall.getUTCFullYear() + 1);
    else wall.setUTCDate(wall.getUTCDate() + 1);
  }
  return Math.max(wall.getTime() - (shown - now), now + 60_000);
}

function zoneOffset(timeZone: string | undefined, now: number): number {
  try {
    const wall = new Date(now).toLocaleString("sv", { timeZone });
    return Date.parse(`${wall}Z`) - (now - (now % 1000));
  } catch {
    // An unknown zone gives no time, and the loop probes instead.
    return Number.NaN;
  }
}
