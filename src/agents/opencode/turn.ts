import type { Failure } from "../../goal/records.ts";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { classifyHttp, classifyText, type HttpFailure } from "../failures.ts";
import { isBriefRetry } from "../retries.ts";
import { summarizeInput } from "../tool-summary.ts";
import { failureOf, type Line, type Message, type Part, type Status } from "./events.ts";
import { Meter } from "./meter.ts";

/** Reads the events of one turn, in the conversation and in those of its subagents. */
export class TurnReader {
  readonly #turn: TurnRequest;
  readonly #session: string;
  readonly #startedAt = Date.now();
  readonly #outcome = Promise.withResolvers<TurnOutcome>();
  /** This turn's replies. A fork or a compaction announces older ones again. */
  readonly #replies = new Map<string, Message>();
  readonly #reported = new Set<string>();
  readonly meter: Meter;
  #refusal: HttpFailure | null = null;
  #failure: Failure | null = null;
  #busy = false;
  #message = { id: "", text: "" };
  /** Whether the outcome is known. */
  over = false;

  constructor(turn: TurnRequest, session: string) {
    this.#turn = turn;
    this.#session = session;
    this.meter = new Meter(session);
  }

  get outcome(): Promise<TurnOutcome> {
    return this.#outcome.promise;
  }

  read(line: Line): void {
    switch (line.type) {
      case "goalpost.request":
        this.meter.subscription = line.subscription;
        this.#refusal = null;
        break;
      case "goalpost.billed":
        this.meter.billed(line.tokens);
        break;
      case "goalpost.refusal":
        this.#refusal = line.refusal;
        break;
      case "message.updated": {
        const { info } = line.properties;
        if (info.role === "assistant" && info.time.created >= this.#startedAt) this.#replies.set(info.id, info);
        break;
      }
      case "message.part.updated": {
        const reply = this.#replies.get(line.properties.part.messageID);
        if (reply) this.#readPart(line.properties.part, reply);
        break;
      }
      case "session.status":
        this.#readStatus(line.properties.sessionID, line.properties.status);
        break;
      case "session.error": {
        const { sessionID, error } = line.properties;
        if (sessionID !== this.#session || !error) break;
        const again = this.#failure !== null;
        this.#failure = failureOf(error);
        // After an overflow OpenCode compacts the conversation and tries again, for ever if that does not help.
        if (again || this.#failure.kind !== "context") this.#end();
        break;
      }
      default:
        this.#turn.emit({ type: "alive" });
    }
  }

  #readPart(part: Part, reply: Message): void {
    const { emit } = this.#turn;
    const subagent = reply.sessionID !== this.#session;
    const compaction = reply.summary === true;
    if (part.type === "text" && part.time?.end && part.text && !subagent && !compaction && this.#isNew(part.id)) {
      const before = this.#message.id === reply.id ? `${this.#message.text}\n` : "";
      this.#message = { id: reply.id, text: before + part.text };
      emit({ type: "text", text: part.text });
    } else if (part.type === "tool" && part.state.status !== "pending") {
      const { id, tool: name } = part;
      const { status, input, output, error } = part.state;
      if (this.#isNew(id)) {
        this.meter.toolCalled(reply);
        emit({ type: "tool", id, name, summary: summarizeInput(input) });
      }
      if (status === "running") emit({ type: "alive" });
      else if (this.#isNew(`${id} result`)) {
        emit({ type: "tool_result", id, failed: status === "error", output: output ?? error ?? "" });
      }
    } else if (part.type === "step-finish" && this.#isNew(part.id)) {
      if (!subagent && !compaction) this.#failure = null;
      emit(this.meter.stepEnded(reply, part));
    }
  }

  #readStatus(session: string, status: Status): void {
    if (status.type === "retry") {
      const known = this.#refusal ? classifyHttp(this.#refusal) : classifyText(status.message);
      const failure = { ...known, kind: known.kind === "other" ? "transient" : known.kind, message: status.message };
      if (isBriefRetry(failure, status.attempt, status.next - Date.now())) {
        this.#turn.emit({ type: "warning", text: `OpenCode is retrying: ${failure.message}` });
      } else {
        this.#failure = failure;
        this.#end();
      }
    } else if (session === this.#session) {
      if (status.type === "idle" && this.#busy) this.#end();
      this.#busy = status.type === "busy";
    }
  }

  #isNew(key: string): boolean {
    return this.#reported.size < this.#reported.add(key).size;
  }

  #end(): void {
    this.over = true;
    const failure = this.#failure;
    const last = [...this.#replies.values()].findLast(({ sessionID }) => sessionID === this.#session);
    const message = last?.id === this.#message.id ? this.#message.text : "";
    this.#outcome.resolve(failure ? { kind: "failed", failure } : { kind: "finished", message });
  }
}
