import { expect, test, vi } from "vitest";
import { resetInHeaders, resetInText } from "../../src/agents/reset-time.ts";

const NOW = Date.parse("2026-06-10T12:00:00Z");
const shown = (time) => time && new Date(time).toISOString().replace(".000", "");

test.each([
  [{ "Retry-After": "90" }, "2026-06-10T12:01:30Z"],
  [{ "retry-after": "90", "retry-after-ms": "1500" }, "2026-06-10T12:00:01.500Z"],
  [{ "retry-after": "Wed, 10 Jun 2026 15:00:00 GMT" }, "2026-06-10T15:00:00Z"],
  [{ "retry-after": "soon" }, undefined],
  [{ "retry-after": "" }, undefined],
  [{}, undefined],
])("the headers %j give %s", (headers, time) => {
  expect(shown(resetInHeaders(headers, NOW))).toBe(time);
});

test.each([
  ['{"resets_at":1781103600}', "2026-06-10T15:00:00Z"],
  ["usage limit reached|1781103600", "2026-06-10T15:00:00Z"],
  ['{"resets_in_seconds": 60}', "2026-06-10T12:01:00Z"],
  ["Please try again in 1.5s.", "2026-06-10T12:00:01.500Z"],
  ["Please try again in 250ms.", "2026-06-10T12:00:00.250Z"],
  ["Your quota will reset after 1h2m3s.", "2026-06-10T13:02:03Z"],
  ["Try again in 2 days, 3 hours and 5 minutes", "2026-06-12T15:05:00Z"],
  ['"retryDelay": "7200s"', "2026-06-10T14:00:00Z"],
  ["It resets at 2026-06-11T08:00:00+08:00", "2026-06-11T00:00:00Z"],
  ["resets 3pm (UTC)", "2026-06-10T15:00:00Z"],
  ["resets 12am (UTC)", "2026-06-11T00:00:00Z"],
  ["resets 7:30pm (Asia/Tokyo)", "2026-06-11T10:30:00Z"],
  ["resets 12:00pm (UTC)", "2026-06-10T12:01:00Z"],
  ["resets Jan 3 at 9am (UTC)", "2027-01-03T09:00:00Z"],
  ["resets 3pm (Mars/Olympus)", undefined],
  ["Try again later.", undefined],
  ["The build took 5 minutes.", undefined],
])("%j gives %s", (text, time) => {
  expect(shown(resetInText(text, NOW))).toBe(time);
});

test("a time with no zone is on the local clock", ({ onTestFinished }) => {
  vi.stubEnv("TZ", "America/New_York");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(shown(resetInText("Try again at Jun 12th, 2026 6:39 PM.", NOW))).toBe("2026-06-12T22:39:00Z");
});
