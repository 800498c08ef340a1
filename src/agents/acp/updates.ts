import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent } from "../agent.ts";
import { summarizeInput } from "../tool-summary.ts";

const MAX_MESSAGE = 512 * 1024;

/** Turns one prompt's session updates into events. */
export class Updates {
  readonly #emit: (event: AgentEvent) => void;
  readonly #calls = new Map<string, ToolCallUpdate>();
  readonly #announced = new Set<string>();
  #text = "";
  #messageId: string | null | undefined;
  #lastMessage = "";

  constructor(emit: (event: AgentEvent) => void) {
    this.#emit = emit;
  }

  read(update: SessionUpdate): void {
    this.#emit({ type: "alive" });
    if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.#readCall(update);
    } else if (update.sessionUpdate === "agent_message_chunk") {
      if (update.messageId !== this.#messageId) this.#flush();
      this.#messageId = update.messageId;
      this.#text += spokenIn(update);
      if (this.#text.length > 2 * MAX_MESSAGE) this.#text = this.#text.slice(-MAX_MESSAGE);
    }
  }

  /** An update holds only what changed; this adds what was said of the call before. */
  whole(update: ToolCallUpdate): ToolCallUpdate {
    const changed = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    return { toolCallId: update.toolCallId, ...this.#calls.get(update.toolCallId), ...Object.fromEntries(changed) };
  }

  get inToolCall(): boolean {
    return this.#calls.size > 0;
  }

  /** Emits what is held back, and returns the last message. */
  end(): string {
    this.#flush();
    return this.#lastMessage;
  }

  #flush(): void {
    const text = this.#text.trim();
    this.#text = "";
    if (!text) return;
    this.#lastMessage = text;
    this.#emit({ type: "text", text });
  }

  #readCall(update: ToolCallUpdate): void {
    const id = update.toolCallId;
    if (!this.#calls.has(id)) this.#flush();
    const call = this.whole(update);
    this.#calls.set(id, call);
    const input = summarizeInput(call.rawInput);
    // A pending call may be announced before its input has streamed in.
    if (!this.#announced.has(id) && (input || call.status !== "pending")) {
      this.#announced.add(id);
      const name = call.name ?? (call.kind === "other" ? undefined : call.kind) ?? "tool";
      this.#emit({ type: "tool", id, name, summary: input || summarizeInput(call.title) });
    }
    if (call.status !== "completed" && call.status !== "failed") return;
    this.#calls.delete(id);
    this.#announced.delete(id);
    this.#emit({ type: "tool_result", id, failed: call.status === "failed", output: outputOf(call) });
  }
}

/** The text of a chunk of the agent's message; empty for any other update. */
export function spokenIn(update: SessionUpdate): string {
  return update.sessionUpdate === "agent_message_chunk" && update.content.type === "text" ? update.content.text : "";
}

function outputOf({ content }: ToolCallUpdate): string {
  return (content ?? [])
    .flatMap((part) => (part.type === "content" && part.content.type === "text" ? part.content.text : []))
    .join("\n");
}
