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
/** How long a program gets to wind up after a cancel, or to finish its records after a prompt. */
const GRACE_MS = 1000;

export interface Session {
  id: string;
  records: Records | undefined;
}

/** One prompt, from the request to its outcome. */
export class Prompt implements Listener {
  readonly #program: AcpProgram;
  readonly #turn: TurnRequest;
  readonly #session: Session;
  readonly #updates: Updates;
  readonly #givenUp = new AbortController();
  readonly #cancelled: AbortSignal;
  #failure: Failure | undefined;

  constructor(program: AcpProgram, turn: TurnRequest, session: Session) {
    this.#program = program;
    this.#turn = turn;
    this.#session = session;
    this.#updates = new Updates(turn.emit);
    this.#cancelled = AbortSignal.any([turn.signal, this.#givenUp.signal]);
  }

  /** Rejects with the program's error. */
  async send(agent: ClientContext): Promise<TurnOutcome> {
    const endedBefore = this.#session.records?.promptsEnded?.();
    const polling = setInterval(() => this.readRecords(), POLL_MS);
    const [reply] = await Promise.allSettled([this.#ask(agent)]);
    clearInterval(polling);
    await this.#catchUp(endedBefore);
    const message = this.#updates.end();
    if (this.#failure) return { kind: "failed", failure: this.#failure };
    if (reply.status === "rejected") throw reply.reason;
    const { stopReason } = reply.value;
    if (stopReason === "refusal") throw new Error("The model refused to go on.");
    if (stopReason === "cancelled") throw new Error("The agent cancelled its turn.");
    return { kind: "finished", message };
  }

  update({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.#session.id) {
      this.#turn.emit({ type: "alive" });
      return;
    }
    const text = spokenIn(update);
    const note = text ? this.#program.noteIn?.(text) : undefined;
    if (!note) this.#updates.read(update);
    else if (note.kind === "warning") this.#turn.emit({ type: "warning", text: text.trim() });
    else this.#giveUp(note.failure);
  }

  permission({ toolCall, options }: RequestPermissionRequest) {
    // The request that asks for this call may have spent the budget.
    this.readRecords();
    if (this.#cancelled.aborted) return CANCELLED;
    const onlyReads = this.#program.onlyReads ?? hasReadingKind;
    return answerPermission(options, !isReadOnly(this.#turn) || onlyReads(this.#updates.whole(toolCall)));
  }

  #ask(agent: ClientContext): Promise<PromptResponse> {
    const sessionId = this.#session.id;
    const { promise, resolve, reject } = Promise.withResolvers<PromptResponse>();
    function cancel() {
      agent.notify("session/cancel", { sessionId }).catch(reject);
      setTimeout(resolve, GRACE_MS, { stopReason: "cancelled" }).unref();
    }
    this.#cancelled.addEventListener("abort", cancel);
    const prompt = [{ type: "text" as const, text: this.#turn.prompt }];
    agent.request<PromptResponse>("session/prompt", { sessionId, prompt }).then(resolve, reject);
    return promise.finally(() => this.#cancelled.removeEventListener("abort", cancel));
  }

  #giveUp(failure: Failure): void {
    this.#failure ??= failure;
    this.#givenUp.abort();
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

  async #catchUp(endedBefore: number | undefined): Promise<void> {
    this.readRecords();
    if (endedBefore === undefined) return;
    const deadline = performance.now() + GRACE_MS;
    while (this.#session.records?.promptsEnded?.() === endedBefore && performance.now() < deadline) {
      await sleep(2);
      this.readRecords();
    }
  }
}
