import type { Failure } from "../../goal/records.ts";
import { classifyHttp, classifyText, withLoginFix } from "../failures.ts";
import type { TurnError } from "./protocol.ts";

const LOGIN = "Log in with `codex login`.";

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

function classify({ codexErrorInfo: info, ...error }: TurnError): Failure {
  const message = error.additionalDetails || error.message;
  const read = classifyText(message);
  if (typeof info === "string") return { ...read, kind: KINDS[info] ?? read.kind };

  // The errors that carry a status are all failed connections.
  const [connection] = Object.values(info ?? {});
  if (connection?.httpStatusCode) return classifyHttp({ status: connection.httpStatusCode, message });
  return connection && read.kind === "other" ? { ...read, kind: "transient" } : read;
}
