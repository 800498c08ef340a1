import { InputError } from "../goal/errors.ts";
import type { GoalEvent, Hold } from "../goal/events.ts";
import { isFinished } from "../goal/status.ts";
import { findGoal } from "../library/find.ts";
import type { Goal } from "../library/goal.ts";
import { heldChange } from "../library/held.ts";
import type { GoalStatus } from "../library/status.ts";
import { ringsBell } from "../library/watch.ts";
import { eventLines } from "../views/event-lines.ts";
import { type Line, lines } from "../views/line.ts";
import { STATUS_TONES, stateText } from "../views/status-lines.ts";
import type { Screen } from "./screen.ts";
import { inViewTerms } from "./wording.ts";

const HISTORY_EVENTS = 600;
const TICK_MS = 1000;
/** Looking for a new goal opens the store, so it is done only on every so many ticks. */
const TICKS_A_LOOK = 2;

/** Keeps the screen up to date with one goal, wherever that runs, and moves on to the folder's next. */
export class Attachment {
  goal: Goal | null = null;
  status: GoalStatus | null = null;
  /** The held change whose diff or plan the user has opened, and not answered here. */
  examined: Hold | null = null;
  #heldInPanel: Hold | null = null;
  readonly #screen: Screen;
  readonly #fail: (error: unknown) => void;
  readonly #openedAt = Date.now();
  /** An earlier goal may still be answering a side question, so all stay open to the end. */
  readonly #opened: Goal[] = [];
  #following = new AbortController();
  /** The last event on the screen. */
  #shown = 0;
  #timer: NodeJS.Timeout | undefined;
  #pendingRefresh: NodeJS.Immediate | undefined;

  constructor(screen: Screen, fail: (error: unknown) => void) {
    this.#screen = screen;
    this.#fail = fail;
  }

  /** With an id, stays with that goal. */
  async open(id: string | undefined): Promise<void> {
    const goal = findGoal({ id, toControl: true });
    if (goal) await this.attach(goal);
    let ticks = 0;
    this.#timer = setInterval(() => {
      this.refresh();
      if (id === undefined && ++ticks % TICKS_A_LOOK === 0) this.#moveOn().catch(this.#fail);
    }, TICK_MS);
  }

  async attach(goal: Goal): Promise<void> {
    this.#opened.push(goal);
    this.#following.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    this.goal = goal;
    this.examined = null;
    this.refresh();
    const history = await Array.fromAsync(goal.events({ last: HISTORY_EVENTS }));
    if (signal.aborted) return;
    this.#screen.clearLog();
    this.#shown = 0;
    if (history[0]?.type !== "created") this.#screen.log(lines("quiet", "… `goal log` shows what came before."));
    for (const event of history) this.#show(goal, event);
    this.#follow(goal, "always").catch(this.#fail);
  }

  /** Adds the view's own words, after the events that came before them. */
  async tell(words: Line[]): Promise<void> {
    if (this.goal) await this.#follow(this.goal, false).catch(this.#fail);
    this.#screen.log(words);
  }

  /** The change that an answer typed now is about. */
  get shownChange(): Hold | null {
    return this.examined ?? this.#heldInPanel;
  }

  /** The next change may be on the panel before the answer settles, so the last is forgotten first. */
  async answer(give: (goal: Goal) => Promise<unknown>): Promise<void> {
    const { examined } = this;
    this.examined = null;
    await give(this.required()).catch((error) => {
      this.examined = examined;
      throw error;
    });
  }

  required(): Goal {
    if (this.goal) return this.goal;
    throw new InputError("This folder has no goal. /goal OBJECTIVE starts one.");
  }

  refresh(): GoalStatus | null {
    try {
      this.status = this.goal?.status() ?? null;
      this.#heldInPanel = this.goal && heldChange(this.goal);
      if (this.status) this.#screen.showStatus(this.status);
    } catch (error) {
      this.#fail(error);
    }
    return this.status;
  }

  close(): void {
    clearInterval(this.#timer);
    clearImmediate(this.#pendingRefresh);
    this.#following.abort();
    for (const goal of this.#opened) goal.close();
  }

  async #follow(goal: Goal, follow: "always" | false): Promise<void> {
    const { signal } = this.#following;
    for await (const event of goal.events({ after: this.#shown, follow, signal })) {
      if (signal.aborted) return;
      this.#show(goal, event);
      clearImmediate(this.#pendingRefresh);
      this.#pendingRefresh = setImmediate(() => this.refresh());
    }
  }

  #show(goal: Goal, event: GoalEvent): void {
    if (event.seq <= this.#shown) return;
    this.#shown = event.seq;
    this.#screen.log(activityLines(event));
    // A holder in the background has no terminal of its own to ring.
    if (event.at >= this.#openedAt && ringsBell(goal, event)) this.#screen.bell();
  }

  async #moveOn(): Promise<void> {
    const { status } = this;
    if (status && !isFinished(status.status)) return;
    const latest = findGoal();
    if (!latest) return;
    const isNew = latest.id !== status?.id && (!status || latest.status().createdAt >= this.#openedAt);
    if (isNew) await this.attach(latest);
    else latest.close();
  }
}

/** The panel has room for only the start of why a goal stopped, so the activity has all of it. */
function activityLines(event: GoalEvent): Line[] {
  if (event.type === "signal") return eventLines(event).map((line) => ({ ...line, text: inViewTerms(line.text) }));
  if (event.type !== "status" || event.status === "active") return eventLines(event);
  const state = stateText({ ...event, running: true, hosted: false });
  return lines(STATUS_TONES[event.status], `The goal is ${state}. ${event.detail ?? ""}`.trim());
}
