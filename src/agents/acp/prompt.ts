import { setTimeout as sleep } from "node:timers/promises";
import type {
  ClientContext,
  PromptResponse,
  RequestPermissionRequest,
  SessionNotification,
} from "@agentclientprotocol/sdk";
import { messageOf } from "../../goal/errors.ts";
import type { Failure } from "../../goal/records.ts";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { Listener } from "./connection.ts";
import { answerPermission, CANCELLED, hasReadingKind } from "./permissions.ts";
import type { AcpProgram, Records } from "./program.ts";
import { spokenIn, Updates } from "./updates.ts";

const POLL_MS = 25;
/** How long a program gets to wind up: after a cancel, or between the end of a prompt and the record of it. */
const GRACE_MS = 1000;

export interface Session {
  id: string;
  records: Records | undefined;
}

/** One prompt, from the request to its outcome. */
export class Prompt implements Listener {
  /** The model had finished, but the program went on waiting for its background jobs. */
  lingered = false;
  readonly #program: AcpProgram;
  readonly #turn: TurnRequest;
  readonly #session: Session;
  readonly #updates: Updates;
  readonly #cutShort = new AbortController();
  readonly #cancelled: AbortSignal;
  #failure: Failure | undefined;
  #endedBefore: number | undefined;

  constructor(program: AcpProgram, turn: TurnRequest, session: Session) {
    this.#program = program;
    this.#turn = turn;
    this.#session = session;
    this.#updates = new Updates(turn.emit);
    this.#cancelled = AbortSignal.any([turn.signal, this.#cutShort.signal]);
  }

  /** Rejects with the program's error. */
  async send(agent: ClientContext): Promise<TurnOutcome> {
    this.readRecords();
    this.#endedBefore = this.#session.records?.promptsEnded?.();
    const stopWatching = this.#watchRecords();
    const [reply] = await Promise.allSettled([this.#ask(agent)]);
    stopWatching();
    await this.#catchUp();
    const message = this.#updates.end();
    if (this.#failure) return { kind: "failed", failure: this.#failure };
    if (reply.status === "rejected") throw reply.reason;
    const { stopReason } = reply.value;
    if (stopReason === "refusal") throw new Error("The model refused to go on.");
    if (stopReason === "cancelled" && !this.lingered) throw new Error("The agent cancelled its turn.");
    return { kind: "finished", message };
  }

  update({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.#session.id) {
      this.#turn.emit({ type: "alive" });
      return;
    }
    const text = spokenIn(update);
    const note = text ? this.#program.noteIn?.(text) : undefined;
    if (note?.kind === "failure") this.#giveUp(note.failure);
    else if (note) this.#turn.emit({ type: "warning", text: text.trim() });
    // What follows a cancel is the program's comment on it.
    else if (!(text && this.#cancelled.aborted)) this.#updates.read(update);
  }

  permission({ toolCall, options }: RequestPermissionRequest) {
    // The request that asks for this call may have spent the budget.
    this.readRecords();
    if (this.#cancelled.aborted) return CANCELLED;
    const onlyReads = this.#program.onlyReads ?? hasReadingKind;
    return answerPermission(options, !isReadOnly(this.#turn) || onlyReads(this.#updates.whole(toolCall)));
  }

  readRecords(): void {
    try {
      for (const entry of this.#session.records?.read() ?? []) {
        if (entry.type === "failure") this.#failure ??= entry.failure;
        else this.#turn.emit(entry);
      }
    } catch (error) {
      // Work that cannot be counted must not go on.
      this.#giveUp({ kind: "other", message: `Cannot read ${this.#program.name}'s token counts: ${messageOf(error)}` });
    }
  }

  async #ask(agent: ClientContext): Promise<PromptResponse> {
    if (this.#cancelled.aborted) return { stopReason: "cancelled" };
    const sessionId = this.#session.id;
    const { promise, resolve, reject } = Promise.withResolvers<PromptResponse>();
    const cancel = () => {
      agent.notify("session/cancel", { sessionId }).catch(reject);
      // Some would sit out a model request that is under way, so then no time is given.
      const grace = this.#updates.inToolCall || this.lingered ? GRACE_MS : 0;
      setTimeout(resolve, grace, { stopReason: "cancelled" }).unref();
    };
    this.#cancelled.addEventListener("abort", cancel);
    const prompt = [{ type: "text" as const, text: this.#turn.prompt }];
    agent.request<PromptResponse>("session/prompt", { sessionId, prompt }).then(resolve, reject);
    return promise.finally(() => this.#cancelled.removeEventListener("abort", cancel));
  }

  #giveUp(failure: Failure): void {
    this.#failure ??= failure;
    this.#cutShort.abort();
  }

  get #endIsRecorded(): boolean {
    return this.#session.records?.promptsEnded?.() !== this.#endedBefore;
  }

  #watchRecords(): () => void {
    let pollsSinceEnd = 0;
    const timer = setInterval(() => {
      this.readRecords();
      pollsSinceEnd = this.#endIsRecorded ? pollsSinceEnd + 1 : 0;
      if (pollsSinceEnd * POLL_MS < GRACE_MS) return;
      this.lingered = true;
      this.#cutShort.abort();
    }, POLL_MS);
    return () => clearInterval(timer);
  }

  async #catchUp(): Promise<void> {
    const deadline = performance.now() + GRACE_MS;
    this.readRecords();
    while (this.#endedBefore !== undefined && !this.#endIsRecorded && performance.now() < deadline) {
      await sleep(2);
      this.readRecords();
    }
  }
}
