import type { Failure } from "../../goal/records.ts";
import type { UsageEvent } from "../agent.ts";
import { classifyHttp, classifyText } from "../failures.ts";
import type { ApiEvent, Note } from "./probe.ts";

/** A request that the program made for itself, as to choose a model or to compress the conversation. */
export function isChore({ role = "", prompt_id: prompt = "" }: ApiEvent): boolean {
  return (
    role.startsWith("utility") || /^(side-query:|compress|prompt_suggestion|forked_query|speculation)/.test(prompt)
  );
}

export function usageOf(event: ApiEvent): UsageEvent {
  const { input_token_count: prompt = 0, cached_content_token_count: cached = 0 } = event;
  // Gemini's output count leaves out reasoning and OpenAI's has it; both totals have it.
  const output = Math.max((event.total_token_count ?? 0) - prompt, event.output_token_count ?? 0);
  return {
    type: "usage",
    tokens: { input: prompt - cached, cached, cacheWrite: 0, output },
    model: event.model ?? null,
    subagent: event.role === "subagent" || Boolean(event.subagent_name),
    subscription: /oauth/.test(event.auth_type ?? ""),
    aggregate: isChore(event),
  };
}

export function failureOf({ message, headers, event }: Extract<Note, { goalpost: "error" }>): Failure {
  const status = Number(event.status_code);
  return status >= 400 ? classifyHttp({ status, message, headers }) : classifyText(message);
}
