import type { Tokens } from "../../goal/records.ts";
import type { UsageEvent } from "../agent.ts";
import { eachCount, NO_TOKENS } from "../tokens.ts";
import type { Message, Step } from "./events.ts";

/** OpenCode reports a reply's usage only after its tools have ended. The plugin's bills cover a turn cut before that. */
export class Meter {
  readonly #session: string;
  /** Replies that called a tool and are not yet counted. */
  readonly #open = new Map<string, Message>();
  /** What the provider billed and OpenCode has not reported. */
  #owed = { requests: 0, tokens: NO_TOKENS };
  subscription = false;

  constructor(session: string) {
    this.#session = session;
  }

  /** Whether a reply has called a tool before its last chunk, which holds the bill, has come. */
  get awaitsBill(): boolean {
    return this.#owed.requests < this.#open.size;
  }

  toolCalled(reply: Message): void {
    this.#open.set(reply.id, reply);
  }

  billed(tokens: Tokens): void {
    this.#owe(1, tokens);
  }

  stepEnded(reply: Message, { tokens: { input, output, reasoning, cache }, cost }: Step): UsageEvent {
    const tokens = { input, cached: cache.read, cacheWrite: cache.write, output: output + reasoning };
    this.#open.delete(reply.id);
    this.#owe(-1, tokens);
    // OpenCode prices a subscription, and a model that it has no prices for, at zero.
    return { ...this.#usage(reply, tokens), ...(cost ? { cost } : {}) };
  }

  /** The usage of the replies whose tools are still running. */
  remainder(): UsageEvent | null {
    const [reply] = this.#open.values();
    if (!reply || this.#owed.requests <= 0) return null;
    const tokens = eachCount((key) => Math.max(0, this.#owed.tokens[key]));
    return { ...this.#usage(reply, tokens), aggregate: this.#open.size > 1 };
  }

  #owe(sign: 1 | -1, tokens: Tokens): void {
    const owed = this.#owed;
    this.#owed = { requests: owed.requests + sign, tokens: eachCount((key) => owed.tokens[key] + sign * tokens[key]) };
  }

  #usage({ providerID, modelID, sessionID, summary }: Message, tokens: Tokens): UsageEvent {
    const marks = {
      subagent: sessionID !== this.#session,
      subscription: this.subscription,
      aggregate: summary === true,
    };
    return { type: "usage", tokens, model: `${providerID}/${modelID}`, ...marks };
  }
}
