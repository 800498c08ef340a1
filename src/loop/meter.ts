import type { UsageEvent } from "../agents/agent.ts";
import { costOf, priceOf } from "../agents/prices.ts";
import type { NewEvent, Spender } from "../goal/events.ts";
import type { Role } from "../goal/records.ts";
import type { Price } from "../goal/spec.ts";

/** Turns what an agent reports in one turn into entries for the ledger. */
export class Meter {
  /** A model that was used and has no known price. */
  unpricedModel: string | null = null;
  readonly #spender: Spender;
  readonly #prices: Record<string, Price>;
  readonly #unpriced = new Map<Spender, number>();
  #cost = 0;

  constructor(role: Role, prices: Record<string, Price>) {
    this.#spender = role === "review" ? "reviewer" : role === "side" ? "side" : "worker";
    this.#prices = prices;
  }

  usage({ tokens, model, cost: own, subagent, subscription, aggregate }: UsageEvent): NewEvent {
    const isWorker = this.#spender === "worker";
    const spender = subagent && isWorker ? "subagents" : this.#spender;
    const price = own === undefined && model !== null ? priceOf(model, this.#prices) : null;
    const cost = own ?? (price && costOf(tokens, price));
    if (cost === null) {
      this.#unpriced.set(spender, (this.#unpriced.get(spender) ?? 0) + 1);
      this.unpricedModel = model ?? "the agent's model";
    }
    this.#cost += cost ?? 0;
    const size = tokens.input + tokens.cached + tokens.cacheWrite + tokens.output;
    const context = isWorker && !subagent && !aggregate ? size : null;
    return { type: "usage", spender, model, tokens, cost, estimate: subscription ?? false, context };
  }

  /** The agent's own figure for the turn so far replaces the sum of its requests. */
  total(cost: number): NewEvent[] {
    const events = [...new Set([this.#spender, ...this.#unpriced.keys()])].map((spender) => ({
      type: "cost_corrected" as const,
      spender,
      by: spender === this.#spender ? cost - this.#cost : 0,
      nowPriced: this.#unpriced.get(spender) ?? 0,
    }));
    this.#cost = cost;
    this.#unpriced.clear();
    this.unpricedModel = null;
    return events.filter(({ by, nowPriced }) => Math.abs(by) > 1e-9 || nowPriced > 0);
  }
}
