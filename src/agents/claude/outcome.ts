import type { Failure } from "../../goal/records.ts";
import type { TurnOutcome } from "../agent.ts";
import { classifyHttp, classifyText, withLoginFix } from "../failures.ts";
import type { Result } from "./messages.ts";

/** What the stream said about a failure before its result. */
export interface Omens {
  /** Claude Code's own name for the error. */
  error?: string;
  /** When a subscription's spent quota comes back, in epoch milliseconds. */
  resetsAt?: number;
}

const LOGIN = "Log in with `claude auth login`, or set ANTHROPIC_API_KEY.";

export function outcomeOf(result: Result, omens: Omens): TurnOutcome {
  if (!result.is_error) return { kind: "finished", message: result.result ?? "" };
  return { kind: "failed", failure: withLoginFix(failureOf(result, omens), LOGIN) };
}

function failureOf(result: Result, { error, resetsAt }: Omens): Failure {
  const message = result.errors?.join("\n") || result.result || result.subtype;
  const status = result.api_error_status;
  if (result.terminal_reason === "prompt_too_long") return { kind: "context", message };
  if (error === "authentication_failed") return { kind: "auth", message };
  if (error === "billing_error") return { kind: "usage_limit", message };
  if (error === "rate_limit" && resetsAt) return { kind: "usage_limit", message, retryAt: resetsAt };
  const failure = status ? classifyHttp({ status, message }) : classifyText(message);
  const passing = error === "rate_limit" || error === "server_error";
  return passing && failure.kind === "other" ? { kind: "transient", message } : failure;
}
