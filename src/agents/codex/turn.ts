import { messageOf } from "../../goal/errors.ts";
import type { Failure } from "../../goal/records.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { AgentEvent, TurnOutcome, TurnRequest } from "../agent.ts";
import { outcomeOfEnding } from "../json-lines.ts";
import { ProgramEnded } from "../replies.ts";
import type { ToolServer } from "../tool-server.ts";
import { type AppServer, startAppServer } from "./app-server.ts";
import { failureOf, isWorthRetrying, resetOf } from "./failure.ts";
import { eventOfItem } from "./items.ts";
import { Meters } from "./meter.ts";
import { type Notice, ThreadReply, type TurnError, TurnReply } from "./protocol.ts";
import { openThread } from "./thread.ts";

const POLL_MS = 100;
/** How long the server has to report its last usage and leave. */
const LEAVING_GRACE_MS = 700;

/** One turn of Codex: its main thread, and a thread for each subagent. */
export class CodexTurn {
  readonly #turn: TurnRequest;
  readonly #server: AppServer;
  readonly #meters: Meters;
  /** The running turn of each thread that has one. */
  readonly #running = new Map<string, string>();
  readonly #open: () => ReturnType<typeof openThread>;
  readonly #leftRunning = Promise.withResolvers<TurnOutcome>();
  readonly #unfinishedTools = new Set<string>();
  #main: string | null = null;
  /** What the main thread has said since its last tool call. A steering message can make it go on after its end. */
  #said: string[] = [];
  #resetsAt: number | undefined;
  #outcome: TurnOutcome | null = null;
  #deadline: NodeJS.Timeout | undefined;

  constructor(spec: NamedAgentSpec, turn: TurnRequest, tools: ToolServer | null) {
    this.#turn = turn;
    this.#meters = new Meters((event) => turn.emit(event));
    this.#server = startAppServer(spec, turn, (notice) => this.#read(notice));
    this.#open = () => openThread(this.#server, spec, turn, tools);
  }

  async run(install: string): Promise<TurnOutcome> {
    const { signal } = this.#turn;
    const stop = () => this.#end({ kind: "stopped" });
    signal.addEventListener("abort", stop);
    const polling = setInterval(() => this.#meters.poll(), POLL_MS);
    await this.#begin().catch((error) => {
      if (!(error instanceof ProgramEnded)) this.#fail(failureOf({ message: messageOf(error) }));
    });
    const ended = this.#server.ended.then((ending) => this.#outcome ?? outcomeOfEnding(this.#turn, ending, install));
    const outcome = await Promise.race([ended, this.#leftRunning.promise]);
    this.#meters.poll();
    this.#server.stopListening();
    clearInterval(polling);
    clearTimeout(this.#deadline);
    signal.removeEventListener("abort", stop);
    return outcome;
  }

  async #begin(): Promise<void> {
    const turn = this.#turn;
    const opened = await this.#open();
    const threadId = opened.thread.id;
    this.#main = threadId;
    this.#meters.begin(opened, opened.subscription);
    if (!turn.conversation?.fork) turn.emit({ type: "conversation", id: threadId });
    if (this.#outcome) return;

    const saying = (text: string) => ({ threadId, input: [{ type: "text", text }] });
    const started = TurnReply.parse(await this.#server.ask("turn/start", { ...saying(turn.prompt), cwd: turn.cwd }));
    turn.onSteer((text) => this.#tell("turn/steer", { ...saying(text), expectedTurnId: started.turn.id }));
  }

  #read(notice: Notice | undefined): void {
    this.#meters.poll();
    const turn = this.#turn;
    switch (notice?.method) {
      case "turn/started":
        this.#turnStarted(notice.params.threadId, notice.params.turn.id);
        break;
      case "turn/completed": {
        const { threadId, turn: ended } = notice.params;
        this.#running.delete(threadId);
        if (this.#outcome) this.#leaveOnceIdle();
        else if (threadId !== this.#main) break;
        else if (ended.status === "completed") this.#end({ kind: "finished", message: this.#said.join("\n\n") });
        else this.#fail(failureOf(ended.error ?? { message: `Codex's turn was ${ended.status}.` }, this.#resetsAt));
        break;
      }
      case "item/started":
      case "item/completed":
        this.#show(eventOfItem(notice.params.item, notice.method === "item/completed"), notice.params.threadId);
        break;
      case "thread/tokenUsage/updated":
        this.#meters.of(notice.params.threadId).announce(notice.params.tokenUsage);
        break;
      case "account/rateLimits/updated":
        this.#resetsAt = resetOf(notice.params.rateLimits);
        break;
      case "error":
        if (notice.params.willRetry) this.#retrying(notice.params.error);
        break;
      case "warning":
        turn.emit({ type: "warning", text: notice.params.message });
        break;
      case undefined:
        turn.emit({ type: "alive" });
    }
  }

  #show(event: AgentEvent, threadId: string): void {
    if (event.type === "tool") this.#unfinishedTools.add(event.id);
    if (event.type === "tool_result") this.#unfinishedTools.delete(event.id);
    if (threadId === this.#main && event.type === "text") this.#said.push(event.text);
    if (threadId === this.#main && event.type === "tool") this.#said = [];
    this.#turn.emit(event);
  }

  #turnStarted(threadId: string, turnId: string): void {
    const meter = this.#meters.of(threadId);
    const isFirst = meter.turnStarted(turnId);
    this.#running.set(threadId, turnId);
    if (this.#outcome) this.#tell("turn/interrupt", { threadId, turnId });
    else if (isFirst && threadId !== this.#main) {
      this.#tell("thread/read", { threadId }, (reply) => meter.follow(ThreadReply.parse(reply), "start"));
    }
  }

  #retrying(error: TurnError): void {
    const failure = failureOf(error, this.#resetsAt);
    if (isWorthRetrying(error)) this.#turn.emit({ type: "warning", text: `Retrying after: ${failure.message}` });
    else this.#fail(failure);
  }

  #fail(failure: Failure): void {
    this.#end({ kind: "failed", failure });
  }

  /** The first outcome stands. Subagents end with the turn. */
  #end(outcome: TurnOutcome): void {
    if (this.#outcome) return;
    this.#outcome = outcome;
    for (const [threadId, turnId] of this.#running) this.#tell("turn/interrupt", { threadId, turnId });
    this.#deadline = setTimeout(() => this.#server.child.stop(), LEAVING_GRACE_MS);
    this.#leaveOnceIdle();
  }

  #leaveOnceIdle(): void {
    if (this.#running.size > 0) return;
    // Codex's background jobs end with its server. They live on through a wait, and the loop's sweep ends both.
    if (this.#outcome?.kind === "finished" && this.#unfinishedTools.size > 0) this.#leftRunning.resolve(this.#outcome);
    else this.#server.child.closeInput();
  }

  /** For a request that may come too late, when its thread or turn has just ended. */
  #tell(method: string, params: object, onReply?: (reply: unknown) => void): void {
    this.#server
      .ask(method, params)
      .then(onReply)
      .catch(() => {});
  }
}
