import type { Tokens } from "../../goal/records.ts";
import type { TurnRequest, UsageEvent } from "../agent.ts";
import { eachCount, NO_TOKENS } from "../tokens.ts";
import type { ModelTotals, Usage } from "./messages.ts";

/**
 * Counts one turn. Claude Code streams the usage of the main conversation's requests only. What subagents and
 * compaction spend shows in its session totals alone, so the growth of those is reconciled with what was streamed.
 */
export class Meter {
  subscription = false;
  /** The session's totals before the turn; null if they could not be had. */
  baseline: ModelTotals | null = {};
  readonly #emit: TurnRequest["emit"];
  #reported = NO_TOKENS;
  #open: { model: string; tokens: Tokens } | null = null;
  #mainModel: string | null = null;

  constructor(emit: TurnRequest["emit"]) {
    this.#emit = emit;
  }

  requestStarted(model: string, usage: Usage): void {
    this.requestEnded();
    this.#mainModel = model;
    this.#open = { model, tokens: overlay(NO_TOKENS, usage) };
  }

  /** With no usage, the request broke off, and what its opening reported is billed all the same. */
  requestEnded(usage: Usage = {}): void {
    const open = this.#open;
    this.#open = null;
    if (open) this.#report({ tokens: overlay(open.tokens, usage), model: open.model });
  }

  reconcile(totals: ModelTotals, subagent: boolean): void {
    // The totals may already hold a request that is still streaming.
    if (!this.baseline || this.#open) return;
    const [now, before] = [sum(totals), sum(this.baseline)];
    const tokens = eachCount((key) => Math.max(0, now[key] - before[key] - this.#reported[key]));
    if (Object.values(tokens).some(Boolean)) {
      const grew = (model: string) => totals[model]?.outputTokens !== this.baseline?.[model]?.outputTokens;
      const other = Object.keys(totals).find((model) => grew(model) && !model.startsWith(`${this.#mainModel}`));
      this.#report({ tokens, model: other ?? this.#mainModel, subagent, aggregate: true });
    }
    if (now.cost > before.cost) this.#emit({ type: "turn_cost", cost: now.cost - before.cost });
  }

  #report(usage: Omit<UsageEvent, "type">): void {
    this.#reported = eachCount((key) => this.#reported[key] + usage.tokens[key]);
    this.#emit({ type: "usage", ...usage, subscription: this.subscription });
  }
}

function overlay(tokens: Tokens, usage: Usage): Tokens {
  return {
    input: usage.input_tokens || tokens.input,
    cached: usage.cache_read_input_tokens || tokens.cached,
    cacheWrite: usage.cache_creation_input_tokens || tokens.cacheWrite,
    output: usage.output_tokens || tokens.output,
  };
}

function sum(totals: ModelTotals): Tokens & { cost: number } {
  const of = (key: keyof ModelTotals[string]) => Object.values(totals).reduce((total, model) => total + model[key], 0);
  return {
    input: of("inputTokens"),
    cached: of("cacheReadInputTokens"),
    cacheWrite: of("cacheCreationInputTokens"),
    output: of("outputTokens"),
    cost: of("costUSD"),
  };
}
