import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { AgentEvent, TurnOutcome, TurnRequest } from "../agent.ts";
import { type JsonProgram, outcomeOfEnding, startJsonLines } from "../json-lines.ts";
import { awaitedReplies } from "../replies.ts";
import type { ToolServer } from "../tool-server.ts";
import { summarizeInput } from "../tool-summary.ts";
import { isReadOnly } from "../turn-tools.ts";
import { claudeCommand } from "./command.ts";
import { type Block, type ControlRequest, Message, type Result, SessionUsage, Subscriber } from "./messages.ts";
import { Meter } from "./meter.ts";
import { type Omens, outcomeOf } from "./outcome.ts";

/** How long an interrupted run has to report its last usage. */
const INTERRUPT_GRACE_MS = 500;

/** Claude Code waits for these before its next model request, which is what makes a cut exact. */
const GATES = { PostToolBatch: [{ hookCallbackIds: ["gate"] }], SubagentStop: [{ hookCallbackIds: ["gate"] }] };

/** One run of Claude Code, driven over the control protocol of its SDK. */
export class ClaudeTurn {
  readonly #turn: TurnRequest;
  readonly #program: JsonProgram;
  readonly #replies: ReturnType<typeof awaitedReplies>;
  readonly #meter: Meter;
  readonly #omens: Omens = {};
  #result: Result | null = null;
  #subagentRan = false;

  constructor(spec: NamedAgentSpec, turn: TurnRequest, tools: ToolServer | null) {
    this.#turn = turn;
    this.#meter = new Meter((event) => turn.emit(event));
    this.#program = startJsonLines(turn, {
      ...claudeCommand(spec, turn, tools),
      keepInputOpen: true,
      onLine: (line) => this.#read(Message.safeParse(line).data),
    });
    this.#replies = awaitedReplies(this.#program.ended);
  }

  async run(install: string): Promise<TurnOutcome> {
    const { signal } = this.#turn;
    const interrupt = () => this.#interrupt();
    signal.addEventListener("abort", interrupt);
    await this.#begin();
    const ending = await this.#program.ended;
    signal.removeEventListener("abort", interrupt);
    this.#meter.requestEnded();
    if (!this.#result || signal.aborted) return outcomeOfEnding(this.#turn, ending, install);
    return outcomeOf(this.#result, this.#omens);
  }

  async #begin(): Promise<void> {
    const [initialized, baseline] = await Promise.all([
      this.#ask({ subtype: "initialize", hooks: GATES }),
      this.#turn.conversation ? this.#totals() : {},
    ]);
    this.#meter.subscription = Subscriber.safeParse(initialized).success;
    this.#meter.baseline = baseline;
    if (this.#turn.signal.aborted) return this.#program.child.closeInput();
    if (initialized && !baseline) {
      this.#turn.emit({ type: "warning", text: "Subagents go uncounted with this Claude Code. Run `claude update`." });
    }
    this.#say(this.#turn.prompt);
    this.#turn.onSteer((text) => this.#say(text));
  }

  #say(text: string): void {
    // A leading slash would make it one of Claude Code's commands.
    const content = text.replace(/^\s*\//, "Note: /");
    if (!this.#result) this.#program.send({ type: "user", message: { role: "user", content } });
  }

  #interrupt(): void {
    void this.#ask({ subtype: "interrupt", cancel_queued: true });
    const timer = setTimeout(() => this.#program.child.stop(), INTERRUPT_GRACE_MS);
    void this.#program.ended.then(() => clearTimeout(timer));
  }

  /** Null if the request is refused or the program ends first. */
  #ask(request: object): Promise<unknown> {
    const send = (request_id: string) => this.#program.send({ type: "control_request", request_id, request });
    return this.#replies.ask(send).catch(() => null);
  }

  async #totals() {
    const reply = await this.#ask({ subtype: "get_usage", skip_behaviors: true });
    return SessionUsage.safeParse(reply).data?.session.model_usage ?? null;
  }

  #read(message: Message | undefined): void {
    const turn = this.#turn;
    switch (message?.type) {
      case "system":
        if (message.subtype === "api_retry") turn.emit({ type: "warning", text: `Retrying after ${message.error}` });
        else if (!turn.conversation?.fork) turn.emit({ type: "conversation", id: message.session_id });
        break;
      case "stream_event":
        if (message.event.type === "message_delta") this.#meter.requestEnded(message.event.usage);
        else this.#meter.requestStarted(message.event.message.model, message.event.message.usage);
        break;
      case "assistant":
      case "user":
        if (message.parent_tool_use_id) this.#subagentRan = true;
        else this.#omens.error = message.error;
        for (const block of message.error ? [] : message.message.content) {
          if (block && (block.type !== "text" || message.type === "assistant")) turn.emit(eventOf(block));
        }
        break;
      case "rate_limit_event": {
        const { status, resetsAt } = message.rate_limit_info;
        this.#omens.resetsAt = status === "rejected" && resetsAt ? resetsAt * 1000 : undefined;
        break;
      }
      case "result":
        this.#result = joined(this.#result, message);
        this.#meter.requestEnded();
        if (message.modelUsage) this.#meter.reconcile(message.modelUsage, this.#subagentRan);
        this.#program.child.closeInput();
        break;
      case "control_request":
        void this.#answer(message.request).then((response) => {
          const reply = { subtype: "success", request_id: message.request_id, response };
          this.#program.send({ type: "control_response", response: reply });
        });
        break;
      case "control_response":
        this.#replies.settle(message.response.request_id, message.response.response, message.response.error);
        break;
      case undefined:
        turn.emit({ type: "alive" });
    }
  }

  async #answer({ subtype, input }: ControlRequest): Promise<object> {
    const { signal } = this.#turn;
    if (subtype === "can_use_tool") {
      const refused = signal.aborted || isReadOnly(this.#turn);
      return refused ? { behavior: "deny", message: "Not in this turn." } : { behavior: "allow", updatedInput: input };
    }
    // The only other question is an MCP server's, and nobody is there to answer it.
    if (subtype !== "hook_callback") return { action: "decline" };
    const totals = input?.agent_id ? await this.#totals() : null;
    if (totals) this.#meter.reconcile(totals, true);
    return { continue: !signal.aborted };
  }
}

/** A steering message that comes during the last reply gets a result of its own, which must not hide the first. */
function joined(first: Result | null, next: Result): Result {
  return !first || first.is_error || next.is_error ? next : { ...next, result: `${first.result}\n\n${next.result}` };
}

function eventOf(block: Block): AgentEvent {
  if (block.type === "text") return block;
  if (block.type === "tool_use") {
    return { type: "tool", id: block.id, name: block.name, summary: summarizeInput(block.input) };
  }
  const { content = "" } = block;
  const output = typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n");
  return { type: "tool_result", id: block.tool_use_id, failed: block.is_error === true, output };
}
