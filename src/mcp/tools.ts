import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../goal/errors.ts";
import { isFinished } from "../goal/status.ts";
import type { Place } from "../library/context.ts";
import { findGoal } from "../library/find.ts";
import type { Goal } from "../library/goal.ts";
import { createHosted, describeHosted, type Handover, hostedVia, nextTurn, verifyStop } from "../library/hosted.ts";
import { enclosingConversation } from "../library/hosted-shell.ts";
import type { GoalSettings } from "../library/options.ts";
import { inheritedVariable } from "../process/ancestors.ts";
import { handoverText } from "../views/handover.ts";

/** Shorter than the minute that clients allow a tool. */
const PATIENCE_MS = 45_000;

export interface Answer {
  text: string;
  /** Null while the checks are still running, and when there is no goal. */
  status: Handover["status"] | null;
}

/** The goal tools for one client, in one folder. Each throws an InputError to refuse. */
export class GoalTools {
  readonly #place: Required<Pick<Place, "dir" | "env">>;
  readonly #signal: AbortSignal;
  /** Work that has not been answered yet. It outlives a call, so that a slow check needs no patient client. */
  #pending: Promise<Answer> | null = null;

  constructor(place: Required<Pick<Place, "dir" | "env">>, signal: AbortSignal) {
    this.#place = place;
    this.#signal = signal;
  }

  async create(client: string, asked: GoalSettings & { objective: string }, cancelled: AbortSignal): Promise<Answer> {
    this.#requireOwnLoop();
    if (this.#pending) throw new InputError("A goal is unfinished, and its checks are running. Call get_goal.");
    const conversation = enclosingConversation(client, this.#place.env);
    const host = { kind: "host", name: client, conversation, via: "mcp" } as const;
    const goal = await createHosted({ ...asked, ...this.#place, host });
    return this.#soon(cancelled, () => answerOf(goal, nextTurn(goal, this.#signal), "The goal is set."));
  }

  async get(cancelled: AbortSignal): Promise<Answer> {
    this.#requireOwnLoop();
    if (this.#pending) return this.#soon(cancelled, () => this.get(cancelled));
    const goal = findGoal(this.#place);
    if (!goal) return { text: "This folder has no goal.", status: null };
    try {
      const status = goal.status();
      const standing = handoverText({ status, prompt: null, notes: [] }, null);
      return { text: isOurs(goal) ? `${describeHosted(goal)}\n${standing}` : `${NOT_OURS}\n${standing}`, status };
    } finally {
      goal.close();
    }
  }

  async claim(summary: string, cancelled: AbortSignal): Promise<Answer> {
    this.#requireOwnLoop();
    return this.#soon(cancelled, async () => {
      const goal = findGoal(this.#place);
      if (!goal) throw new InputError("This folder has no goal. create_goal sets one.");
      if (isOurs(goal)) return answerOf(goal, verifyStop(goal, summary, this.#signal), "The goal is not proven yet.");
      const { id, status } = goal.status();
      goal.close();
      throw new InputError(isFinished(status) ? `Goal ${id} has ended as ${status}.` : NOT_OURS);
    });
  }

  /** Settles once nothing is running. */
  async idle(): Promise<void> {
    await this.#pending?.catch(() => {});
  }

  /** Starts the work unless some is pending, and gives its answer if that comes soon enough. */
  async #soon(cancelled: AbortSignal, work: () => Promise<Answer>): Promise<Answer> {
    this.#pending ??= work();
    try {
      const answer = await Promise.race([this.#pending, delay(PATIENCE_MS, null, { ref: false })]);
      if (!answer) return { text: "Goalpost is still checking. Change no file, and call get_goal.", status: null };
      // The answer to a cancelled call is never sent.
      if (!cancelled.aborted) this.#pending = null;
      return answer;
    } catch (error) {
      this.#pending = null;
      throw error;
    }
  }

  #requireOwnLoop(): void {
    if (!inheritedVariable("GOAL_ID", this.#place.env)) return;
    throw new InputError("Goalpost already drives this turn. Follow its prompt, and claim in the way that it says.");
  }
}

const NOT_OURS = "This folder's goal is not yours to work on: it has ended, or was not set with create_goal.";

function isOurs(goal: Goal): boolean {
  return hostedVia(goal) === "mcp";
}

async function answerOf(goal: Goal, work: Promise<Handover>, opening: string): Promise<Answer> {
  const handover = await work.finally(() => goal.close());
  const { status, prompt, notes } = handover;
  const parts =
    prompt === null ? [handoverText(handover, null), "Stop, and tell the user."] : [opening, ...notes, prompt];
  return { text: parts.join("\n\n"), status };
}
