import { isDeepStrictEqual } from "node:util";
import type { Tokens } from "../../goal/records.ts";
import type { UsageEvent } from "../agent.ts";
import type { Message, Step } from "./events.ts";

/** OpenCode reports a reply's usage only after its tools have ended. The plugin's bills cover a turn cut before that. */
export class Meter {
  readonly #session: string;
  /** Replies that called a tool and are not yet counted. */
  readonly #open = new Map<string, Message>();
  /** What the provider billed and OpenCode has not reported. */
  readonly #bills: Tokens[] = [];
  subscription = false;

  constructor(session: string) {
    this.#session = session;
  }

  /** Whether a reply has called a tool before its last chunk, which holds the bill, has come. */
  get awaitsBill(): boolean {
    return this.#bills.length < this.#open.size;
  }

  toolCalled(reply: Message): void {
    this.#open.set(reply.id, reply);
  }

  billed(tokens: Tokens): void {
    this.#bills.push(tokens);
  }

  stepEnded(reply: Message, { tokens: { input, output, reasoning, cache }, cost }: Step): UsageEvent {
    const tokens = { input, cached: cache.read, cacheWrite: cache.write, output: output + reasoning };
    this.#open.delete(reply.id);
    const bill = this.#bills.findLastIndex((billed) => isDeepStrictEqual(billed, tokens));
    // With no exact match, -1 takes the latest.
    this.#bills.splice(bill, 1);
    // OpenCode prices a subscription, and a model that it has no prices for, at zero.
    return { ...this.#usage(reply, tokens), ...(cost ? { cost } : {}) };
  }

  /** The usage of the replies whose tools are still running. */
  remainder(): UsageEvent[] {
    return [...this.#open.values()].flatMap((reply, at) => {
      const tokens = this.#bills[at];
      return tokens ? this.#usage(reply, tokens) : [];
    });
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
