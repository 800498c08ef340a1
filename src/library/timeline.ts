import { tokensUsed } from "../goal/budget.ts";
import type { Ending, GoalEvent } from "../goal/events.ts";
import type { CheckResult } from "../goal/records.ts";
import { headline } from "../goal/text.ts";
import { ACTIVITY_WINDOW, type Ledger } from "../store/ledger.ts";
import { turnStart } from "./diff.ts";
import type { Goal } from "./goal.ts";
import { guardHiddenChecks } from "./watch.ts";

// biome-ignore format: a plain list
const OUTCOMES = [
  "signal", "claim_refused", "reviewed", "review_failed", "held", "approved", "rejected", "undone", "message", "status",
  "committed", "commit_failed", "task_closed", "task_reopened",
] as const;
// biome-ignore format: a plain list
const FOLDED = [
  ...OUTCOMES, "turn_started", "turn_ended", "turn_settled", "checked", "usage", "cost_corrected",
  "created", "edited", "resumed", "note", "sleeping", "tasks_added", "tasks_read", "user_edited", "written",
] as const;
const PAGE = 20_000;

export type Outcome = GoalEvent & { type: (typeof OUTCOMES)[number] };

export interface Tally {
  passed: number;
  total: number;
}

/** One turn in brief. Turn 0 is all that came before the first. */
export interface TurnSummary {
  number: number;
  agent: string | null;
  startedAt: number;
  endedAt: number | null;
  /** Of a final message, only the first line is kept. */
  ending: Ending | null;
  files: number | null;
  /** Null where nothing was reported. The review and side questions count too. */
  tokens: number | null;
  cost: number | null;
  /** The regular checks after the turn, if they ran. */
  checks: Tally | null;
  tests: Tally | null;
  outcomes: Outcome[];
  /** What happened meanwhile and belongs to no turn, such as the user's messages. */
  asides: GoalEvent[];
}

/** A goal's turns in brief. Each `sync` reads only the events that are new. */
export class Timeline {
  /** By number. */
  readonly turns: TurnSummary[];
  /** The last event that was read, and the last that was not about spending. */
  #seq = 0;
  #workSeq = 0;
  readonly #ledger: Ledger;

  constructor({ context }: Goal) {
    guardHiddenChecks(context);
    this.#ledger = context.ledger;
    this.turns = [newTurn(0, context.ledger.state.createdAt)];
  }

  /** Each changes with its part of the record: any event, the turns, the turns' work, and the files. */
  get stamps() {
    const { seq, state } = this.#ledger;
    return { events: seq, turns: this.#seq, work: this.#workSeq, files: state.main.tree };
  }

  /** A turn's prompt and its latest events. `isThinned` when it is so old that the store drops its activity. */
  record(turn: number, limit: number): { prompt: string | null; events: GoalEvent[]; isThinned: boolean } {
    const ledger = this.#ledger;
    if (turn === 0) {
      const events = ledger.events({ types: ["check_finished"], limit }).filter((event) => event.turn === undefined);
      return { prompt: null, events, isThinned: false };
    }
    const { prompt } = turnStart(ledger, turn);
    const events = ledger.events({ turn, limit, newest: true });
    return { prompt, events, isThinned: ledger.seq - (events[0]?.seq ?? 0) > ACTIVITY_WINDOW };
  }

  sync(): this {
    const events = this.#ledger.events({ types: FOLDED, after: this.#seq, limit: PAGE });
    for (const event of events) this.#add(event);
    return events.length === PAGE ? this.sync() : this;
  }

  #add(event: GoalEvent): void {
    const { turns } = this;
    this.#seq = event.seq;
    const number = event.type === "turn_started" ? event.number : (event.turn ?? turns.length - 1);
    while (turns.length <= number) turns.push(newTurn(turns.length, event.at));
    const turn = turns[number];
    if (!turn) return;
    Object.assign(turn, changeBy(event, turn));
    if (event.type === "usage" || event.type === "cost_corrected") return;
    this.#workSeq = event.seq;
    if (isOutcome(event)) turn.outcomes.push(event);
    if (event.turn === undefined && event.type !== "tasks_read") turn.asides.push(event);
  }
}

function newTurn(number: number, startedAt: number): TurnSummary {
  const unknown = { agent: null, endedAt: null, ending: null, files: null, tokens: null, cost: null };
  return { number, startedAt, ...unknown, checks: null, tests: null, outcomes: [], asides: [] };
}

function isOutcome(event: GoalEvent): event is Outcome {
  return (OUTCOMES as readonly string[]).includes(event.type);
}

function changeBy(event: GoalEvent, { tokens, cost }: TurnSummary): Partial<TurnSummary> {
  switch (event.type) {
    // A turn that the provider turned away starts again under its number.
    case "turn_started":
      return { agent: event.agentName, startedAt: event.at, endedAt: null, ending: null };
    case "turn_ended": {
      const { ending, at } = event;
      return {
        endedAt: at,
        ending: ending.kind === "finished" ? { ...ending, message: headline(ending.message, 200) } : ending,
      };
    }
    case "turn_settled":
      return { files: event.paths.length };
    case "usage":
      return {
        tokens: (tokens ?? 0) + tokensUsed(event.tokens),
        cost: event.cost === null ? cost : (cost ?? 0) + event.cost,
      };
    case "cost_corrected":
      return { cost: (cost ?? 0) + event.by };
    case "checked":
      return event.results?.length ? tallies(event.results) : {};
    default:
      return {};
  }
}

function tallies(results: CheckResult[]): Pick<TurnSummary, "checks" | "tests"> {
  const counts = results.flatMap(({ tests }) => tests ?? []);
  const sum = (key: "passed" | "failed") => counts.reduce((total, count) => total + count[key], 0);
  return {
    checks: { passed: results.filter(({ passed }) => passed).length, total: results.length },
    tests: counts.length > 0 ? { passed: sum("passed"), total: sum("passed") + sum("failed") } : null,
  };
}
