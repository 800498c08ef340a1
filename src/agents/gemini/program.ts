import type { Failure } from "../../goal/records.ts";
import { Updates } from "../acp/updates.ts";
import type { TurnOutcome, TurnRequest } from "../agent.ts";
import { classifyText } from "../failures.ts";
import type { JsonProgram } from "../json-lines.ts";
import { ProgramEnded } from "../replies.ts";
import type { Resident } from "../resident.ts";
import { isBriefRetry } from "../retries.ts";
import type { Dialect } from "./dialect.ts";
import { type Launched, launch } from "./launch.ts";
import type { Note } from "./probe.ts";
import { failureOf, isChore, usageOf } from "./requests.ts";

interface Prompting {
  updates: Updates;
  /** The failures of the latest requests, with no response since. */
  failures: Failure[];
}

/** Gemini CLI or Qwen Code, driven over the Agent Client Protocol and counted by the probe. */
export class Program implements Resident {
  readonly program: JsonProgram;
  readonly #dialect: Dialect;
  readonly #launched: Launched;
  readonly #sessions = new Set<string>();
  #turn: TurnRequest;
  #early = Promise.withResolvers<TurnOutcome>();
  #prompting: Prompting | null = null;
  #probed = false;
  #kept = false;
  #givenUp = false;

  constructor(dialect: Dialect, first: TurnRequest) {
    this.#dialect = dialect;
    this.#turn = first;
    this.#launched = launch(dialect, first, {
      note: (note) => this.#readNote(note),
      update: (update) => this.#prompting?.updates.read(update),
    });
    this.program = this.#launched.program;
  }

  async run(turn: TurnRequest): Promise<TurnOutcome> {
    const outcome = await this.#attempt(turn);
    if (outcome.kind !== "finished") this.#launched.answerProbe({ number: 0, variables: null, ending: true });
    return outcome;
  }

  async #attempt(turn: TurnRequest): Promise<TurnOutcome> {
    this.#turn = turn;
    this.#prompting = null;
    const early = Promise.withResolvers<TurnOutcome>();
    this.#early = early;
    turn.signal.addEventListener("abort", () => early.resolve({ kind: "stopped" }));
    try {
      return await Promise.race([this.#converse(turn), early.promise]);
    } catch (error) {
      if (error instanceof ProgramEnded || !(error instanceof Error)) throw error;
      return { kind: "failed", failure: this.#latestFailure() ?? classifyRefusal(error.message) };
    }
  }

  #latestFailure = (): Failure | undefined => this.#prompting?.failures.at(-1);

  async #converse(turn: TurnRequest): Promise<TurnOutcome> {
    const { ask } = this.#launched;
    if (this.#sessions.size === 0) await ask("initialize", { protocolVersion: 1, clientCapabilities: {} });
    if (!this.#probed) throw new Error(`Goalpost cannot count the tokens of this release of ${this.#dialect.run[0]}.`);
    const sessionId = await this.#open(turn);
    if (!turn.conversation?.fork) turn.emit({ type: "conversation", id: sessionId });
    if (turn.signal.aborted) return { kind: "stopped" };

    const updates = new Updates(turn.emit);
    this.#prompting = { updates, failures: [] };
    // A leading slash or dollar would make it one of the program's commands.
    const prompt = [{ type: "text", text: turn.prompt.replace(/^\s*[/$]/, "Note: $&") }];
    const asked = ask("session/prompt", { sessionId, prompt }) as Promise<{ stopReason: string }>;
    const { stopReason } = await (this.#dialect.extensions?.follow(ask, sessionId, asked) ?? asked);
    const message = updates.end();
    if (stopReason !== "max_tokens" || message) return { kind: "finished", message };
    return {
      kind: "failed",
      failure: { kind: "context", message: "The conversation no longer fits the context window." },
    };
  }

  async #open({ conversation, cwd }: TurnRequest): Promise<string> {
    const { mcpServers, extensions } = this.#dialect;
    const { ask } = this.#launched;
    const open = async (id?: string) => {
      if (id && this.#sessions.has(id)) return id;
      const reply = await ask(id ? "session/load" : "session/new", { sessionId: id, cwd, mcpServers });
      const sessionId = id ?? (reply as { sessionId: string }).sessionId;
      this.#sessions.add(sessionId);
      this.#kept = false;
      return sessionId;
    };
    const sessionId = await open(conversation?.id);
    return conversation?.fork && extensions ? open(await extensions.fork(ask, sessionId)) : sessionId;
  }

  #readNote(note: Note): void {
    const turn = this.#turn;
    const prompting = this.#prompting;
    if (note.goalpost === "ready") this.#probed = true;
    else if (note.goalpost === "response") {
      // Before the prompt, a response is one that a loaded conversation replays.
      if (prompting) {
        // The conversation's MCP servers have started by now, and nothing of the model's has.
        if (!this.#kept) this.program.child.keep();
        this.#kept = true;
        if (!isChore(note.event)) prompting.failures = [];
        turn.emit(usageOf(note.event));
      }
      const variables = turn.signal.aborted || this.#givenUp ? null : turn.env;
      this.#launched.answerProbe({ number: note.number, variables });
    } else if (prompting && !isChore(note.event)) this.#weigh(failureOf(note), prompting.failures);
  }

  /** Ends the turn if the program is about to retry for longer than is worth it. */
  #weigh(failure: Failure, failures: Failure[]): void {
    const attempt = failures.push(failure);
    if (failure.kind !== "transient" && failure.kind !== "usage_limit") return;
    const fallback = failure.kind === "usage_limit" && this.#dialect.fallsBack && attempt === 1;
    if (fallback || isBriefRetry(failure, attempt, 0)) {
      this.#turn.emit({ type: "warning", text: `A request failed: ${failure.message}` });
    } else {
      this.#givenUp = true;
      this.#early.resolve({ kind: "failed", failure });
    }
  }
}

/** Classifies the program's refusal of something other than a model request. */
function classifyRefusal(message: string): Failure {
  const lost = /invalid session identifier|no previous sessions|resource not found|context is too large/i.test(message);
  return lost ? { kind: "context", message } : classifyText(message);
}
