import { expect, test } from "vitest";
import { classifyHttp, classifyText, withLoginFix } from "../../src/agents/failures.ts";

const NOW = Date.UTC(2026, 5, 10, 12);

test.each([
  [401, "Nope.", "auth"],
  [403, "Forbidden", "auth"],
  [403, "You have reached your weekly limit.", "usage_limit"],
  [402, "Nope.", "usage_limit"],
  [400, "Your credit balance is too low.", "usage_limit"],
  [429, "Slow down.", "transient"],
  [429, '{"error":{"code":"insufficient_quota"}}', "usage_limit"],
  [429, "余额不足，请充值", "usage_limit"],
  [429, "Request too large for this model on tokens per min.", "transient"],
  [408, "", "transient"],
  [529, "Overloaded", "transient"],
  [500, "The request exceeds the available context size.", "context"],
  [413, "", "context"],
  [400, "prompt is too long: 250000 tokens > 200000 maximum", "context"],
  [400, "API key not valid.", "auth"],
  [404, "No such model.", "other"],
])("status %i with %j is %s", (status, message, kind) => {
  expect(classifyHttp({ status, message }, NOW)).toEqual({ kind, message });
});

test.each([
  ["unexpected status 401 Unauthorized", "auth"],
  ["Not logged in. Please run /login", "auth"],
  ["You’ve hit your usage limit.", "usage_limit"],
  ["Quota exceeded. Check your plan.", "usage_limit"],
  ["connect ECONNREFUSED", "transient"],
  ["API Error: 503", "transient"],
  ["no rollout found for thread id 7", "context"],
  ["This model's maximum context length is 8192 tokens.", "context"],
  ["TypeError at server.js:401:12", "other"],
  ["429 tests passed, 500 failed", "other"],
  ["", "other"],
])("%j is %s", (text, kind) => {
  expect(classifyText(text, NOW).kind).toBe(kind);
});

test("a rate limit keeps its wait, and one of hours is a spent quota", () => {
  const limited = (seconds) => classifyHttp({ status: 429, message: "", headers: { "retry-after": seconds } }, NOW);
  expect(limited("30")).toMatchObject({ kind: "transient", retryAt: NOW + 30_000 });
  expect(limited("7200")).toMatchObject({ kind: "usage_limit", retryAt: NOW + 7_200_000 });
});

test("a failure that waiting does not mend has no time to try again", () => {
  expect(classifyText("Invalid API key. Try again in 2 hours.", NOW)).not.toHaveProperty("retryAt");
});

test("only the end of a long output is read and kept", () => {
  const failure = classifyText(`Invalid API key\n${"x".repeat(1_000_000)}\nsocket hang up`, NOW);
  expect(failure.kind).toBe("transient");
  expect(failure.message).toHaveLength(2000);
});

test("the way to log in is added to bad credentials alone", () => {
  expect(withLoginFix({ kind: "auth", message: "No." }, "Log in.").message).toBe("No.\nLog in.");
  expect(withLoginFix({ kind: "other", message: "No." }, "Log in.").message).toBe("No.");
});
