import type { Failure } from "../../goal/records.ts";
import { classifyHttp, classifyText, withLoginFix } from "../failures.ts";
import type { RateLimits, TurnError } from "./protocol.ts";

const LOGIN = "Log in with `codex login`, or set CODEX_API_KEY.";

/** By Codex's own names for its errors. */
const KINDS: Record<string, Failure["kind"]> = {
  contextWindowExceeded: "context",
  usageLimitExceeded: "usage_limit",
  apiKeySpendLimitExceeded: "usage_limit",
  projectSpendLimitExceeded: "usage_limit",
  organizationSpendLimitExceeded: "usage_limit",
  unauthorized: "auth",
  rateLimitExceeded: "transient",
  flexUnavailable: "transient",
  serverOverloaded: "transient",
  policyCapacityUnavailable: "transient",
  internalServerError: "transient",
};

/** `resetsAt` is when the spent quota comes back, if Codex has said. */
export function failureOf(error: TurnError, resetsAt?: number): Failure {
  const failure = classify(error);
  return failure.kind === "usage_limit" && resetsAt ? { ...failure, retryAt: resetsAt } : withLoginFix(failure, LOGIN);
}

/** When the last of the spent windows reopens, in epoch milliseconds. */
export function resetOf({ primary, secondary }: RateLimits): number | undefined {
  const spent = [primary, secondary].filter((window) => window && window.usedPercent >= 100);
  return Math.max(0, ...spent.map((window) => (window?.resetsAt ?? 0) * 1000)) || undefined;
}

/**
 * Codex's few retries are mostly left to it, since the last one falls back from WebSockets to HTTP. But none mends
 * a bad key or an empty account, and on a 429 it sleeps for as long as the provider says, without telling how long.
 */
export function isWorthRetrying(error: TurnError): boolean {
  return ![401, 402, 429].includes(statusOf(error) ?? 0);
}

function statusOf({ codexErrorInfo: info }: TurnError): number | null {
  return typeof info === "string" ? null : (Object.values(info ?? {})[0]?.httpStatusCode ?? null);
}

function classify(error: TurnError): Failure {
  const info = error.codexErrorInfo;
  const message = error.additionalDetails || error.message;
  const read = classifyText(message);
  if (typeof info === "string") return { ...read, kind: KINDS[info] ?? read.kind };
  const status = statusOf(error);
  if (status) return classifyHttp({ status, message });
  // The errors that could carry a status are all failed connections.
  return info && read.kind === "other" ? { ...read, kind: "transient" } : read;
}
