import type { Failure } from "../goal/records.ts";
import { resetInHeaders, resetInText } from "./reset-time.ts";

export interface HttpFailure {
  status: number;
  /** The provider's message, or its whole body. */
  message: string;
  headers?: Record<string, string | undefined>;
}

const MAX_MESSAGE = 2000;

/** A rate limit that lasts longer than this is a spent quota by another name. */
const LONGEST_RATE_LIMIT_MS = 10 * 60_000;

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** A number counts as a status only next to a word that says so, never as a line number or a count. */
const status = (codes: string) => new RegExp(`\\b(status|status.?code|http|error|code)\\b["':= (]{1,4}(${codes})\\b`);

const CONTEXT = anyOf(
  /context.(length|window|size).{0,20}(exceeded|is full)/,
  /(exceeds?|exceeded|out of room in|longer than).{0,40}context.(length|window|size|limit)/,
  /maximum (context|prompt) length|(prompt|input) is too long|request.too.large(?! for)/,
  /input token count.{0,30}exceeds|exceeded model token limit/,
  /no (conversation|session|rollout) found|(conversation|session|thread) not found/,
);
const QUOTA = anyOf(
  /usage.limit|(hit|reached) your.{0,20} limit|(hour|daily|weekly|monthly) (limit|quota)/,
  /insufficient.(quota|balance|credits?|funds)|credit balance is too low|out of credits|payment required/,
  /quota.{0,20}(exceeded|exhausted)|(exceeded|exhausted) your.{0,20} (quota|capacity)|余额不足/,
  status("402"),
);
const AUTH = anyOf(
  /(invalid|incorrect|missing|no).(x-)?api.?key|api.?key.{0,20}(not valid|invalid|expired|missing|not set)/,
  /authentication.?(error|failed|required)|401 unauthorized|unauthenticated|not logged in|please (run \/login|log ?in)/,
  /(oauth|access|refresh) token.{0,20}(expired|revoked)/,
  status("401"),
);
const TRANSIENT = anyOf(
  /rate.?limit|too many requests|resource.exhausted|overloaded|at capacity|high demand/,
  /internal.?server.?error|server had an error|bad gateway|service.?unavailable|gateway time-?out/,
  /ECONN(REFUSED|RESET)|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|socket hang up|fetch failed/,
  /connection.?(error|refused|reset|closed)|network error|unable to connect|stream disconnected|request timed out/,
  status("408|429|5\\d\\d"),
);

/** Classifies a provider's error response. */
export function classifyHttp({ status, message, headers = {} }: HttpFailure, now = Date.now()): Failure {
  const retryAt = resetInHeaders(headers, now) ?? resetInText(message, now);
  return failure(kindOfStatus(status, message), message, retryAt, now);
}

/** Classifies the error text of a run that failed. Never pass it what the model said: that may be about anything. */
export function classifyText(text: string, now = Date.now()): Failure {
  const tail = text.trim().slice(-MAX_MESSAGE);
  return failure(kindOfText(tail), tail, resetInText(tail, now), now);
}

/** Adds how to log in, if that is what the failure needs. */
export function withLoginFix(failure: Failure, fix: string): Failure {
  return failure.kind === "auth" ? { ...failure, message: `${failure.message}\n${fix}` } : failure;
}

function kindOfText(text: string): Failure["kind"] {
  if (CONTEXT.test(text)) return "context";
  if (QUOTA.test(text)) return "usage_limit";
  if (AUTH.test(text)) return "auth";
  return TRANSIENT.test(text) ? "transient" : "other";
}

function kindOfStatus(status: number, message: string): Failure["kind"] {
  if (status === 401) return "auth";
  if (status === 402) return "usage_limit";
  if (status === 413) return "context";
  if (status === 429) return QUOTA.test(message) ? "usage_limit" : "transient";
  if (status === 408 || status >= 500) return CONTEXT.test(message) ? "context" : "transient";
  const kind = kindOfText(message);
  return status === 403 && kind === "other" ? "auth" : kind;
}

function failure(kind: Failure["kind"], text: string, retryAt: number | undefined, now: number): Failure {
  const message = text.trim().slice(0, MAX_MESSAGE);
  if (retryAt === undefined || (kind !== "transient" && kind !== "usage_limit")) return { kind, message };
  return { kind: retryAt - now > LONGEST_RATE_LIMIT_MS ? "usage_limit" : kind, message, retryAt };
}
