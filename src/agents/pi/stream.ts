import type { Failure } from "../../goal/records.ts";
import type { AgentEvent, TurnOutcome, UsageEvent } from "../agent.ts";
import { classifyHttp, classifyText, type HttpFailure } from "../failures.ts";
import { isBriefRetry } from "../retries.ts";
import { summarizeInput } from "../tool-summary.ts";
import type { Note } from "./extension.ts";

interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost?: { total: number };
}

type Content = { type: string; text?: string }[];

interface Message {
  role: string;
  content: Content;
  provider?: string;
  model?: string;
  usage?: Usage;
  stopReason?: string;
  errorMessage?: string;
}

/** The part of pi's docs/json.md that matters here. */
export type Line =
  | Note
  | { type: "session"; id: string }
  | { type: "message_end"; message: Message }
  | { type: "tool_execution_start"; toolCallId: string; toolName: string; args: object }
  | { type: "tool_execution_end"; toolCallId: string; isError: boolean; result?: { content?: Content } }
  | { type: "compaction_end"; result?: { usage?: Usage } }
  | { type: "entry_appended"; entry: { type: string; kind?: string; provider?: string; model?: string; usage?: Usage } }
  | {
      type: "auto_retry_start" | "summarization_retry_scheduled";
      attempt: number;
      delayMs: number;
      errorMessage: string;
    }
  | { type: "agent_settled"; aborted: boolean };

const textOf = (content: Content = []) => content.flatMap(({ text }) => text || []).join("\n");

/** As `--model` names it, and so the prices in a config. */
const nameOf = ({ provider, model }: Pick<Message, "provider" | "model">) =>
  provider && model ? `${provider}/${model}` : model;

/** Reads one run. `giveUp` is called when pi is about to wait for longer than is worth it. */
export function readRun(emit: (event: AgentEvent) => void, giveUp: () => void) {
  let model: string | null = null;
  let subscription = false;
  let refusal: Omit<HttpFailure, "message"> | null = null;
  let latest: TurnOutcome | null = null;
  let outcome: TurnOutcome | null = null;

  function count(usage: Usage | undefined, marks: Partial<UsageEvent> = {}) {
    if (!usage || usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
    const tokens = { input: usage.input, cached: usage.cacheRead, cacheWrite: usage.cacheWrite, output: usage.output };
    // pi prices a model that it has no prices for at zero.
    const cost = usage.cost?.total ? { cost: usage.cost.total } : {};
    emit({ type: "usage", tokens, model, subscription, ...cost, ...marks });
  }

  const classify = (message: string): Failure =>
    refusal ? classifyHttp({ ...refusal, message }) : classifyText(message.replace(/^\d{3}\b/, "HTTP $&"));

  function readReply(reply: Message) {
    model = nameOf(reply) ?? model;
    const text = textOf(reply.content);
    if (text) emit({ type: "text", text });
    count(reply.usage);
    // pi exits with 0 whatever the provider answered.
    const failed = reply.stopReason === "error" || reply.stopReason === "aborted";
    latest = failed
      ? { kind: "failed", failure: classify(reply.errorMessage ?? "pi gave up on the request.") }
      : { kind: "finished", message: text };
  }

  function read(line: Line) {
    switch (line.type) {
      case "session":
        return emit({ type: "conversation", id: line.id });
      case "goalpost_billing":
        subscription = line.subscription;
        return;
      case "goalpost_response":
        refusal = line.status >= 400 ? line : null;
        return;
      case "message_end":
        if (line.message.role === "assistant") return readReply(line.message);
        // A tool that called a model reports that with its result.
        return count(line.message.usage, { subagent: true, aggregate: true });
      case "tool_execution_start":
        return emit({ type: "tool", id: line.toolCallId, name: line.toolName, summary: summarizeInput(line.args) });
      case "tool_execution_end":
        return emit({
          type: "tool_result",
          id: line.toolCallId,
          failed: line.isError,
          output: textOf(line.result?.content),
        });
      case "compaction_end":
        return count(line.result?.usage, { aggregate: true });
      case "entry_appended": {
        const { type, kind, usage } = line.entry;
        const used = nameOf(line.entry) ?? model;
        if (type === "usage") count(usage, { model: used, subagent: kind === "subagent", aggregate: true });
        return;
      }
      case "auto_retry_start":
      case "summarization_retry_scheduled": {
        const failure = classify(line.errorMessage);
        if (isBriefRetry(failure, line.attempt, line.delayMs)) {
          return emit({ type: "warning", text: `pi is retrying: ${failure.message}` });
        }
        outcome = { kind: "failed", failure };
        return giveUp();
      }
      case "agent_settled":
        if (!line.aborted) outcome ??= latest;
        return;
      default:
        return emit({ type: "alive" });
    }
  }

  return { read, outcome: (): TurnOutcome | null => outcome };
}
