import type { GoalEvent } from "../goal/events.ts";
import type { GoalRow, Store } from "../store/store.ts";
import type { AnswerOptions } from "./approval.ts";
import type { Context } from "./context.ts";
import type { DiffQuery } from "./diff.ts";
import type { GoalEdit } from "./edit.ts";
import type { Custom } from "./options.ts";
import type { Report } from "./report.ts";
import type { ResumeOptions, RunOptions } from "./running.ts";
import { type GoalStatus, statusOf } from "./status.ts";
import type { TaskSummary } from "./tasks.ts";
import type { CheckOutcome } from "./verify.ts";
import type { WatchOptions } from "./watch.ts";

/** A stored goal. Any number of processes may watch and steer it; one at a time runs it. Each part loads on first use. */
export class Goal {
  readonly id: string;
  /** @internal */
  readonly context: Context;
  #run: Promise<unknown> | null = null;

  /** @internal */
  constructor(context: Context) {
    this.id = context.ledger.state.id;
    this.context = context;
  }

  /** @internal */
  static stored(store: Store, row: GoalRow, { env, clock }: Pick<Context, "env" | "clock">): Goal {
    return new Goal({ store, ledger: store.open(row), env, clock, functions: { agents: [], checks: {} } });
  }

  status(): GoalStatus {
    return statusOf(this.context.ledger);
  }

  /** Runs the goal in this process until it stops. */
  run(options: RunOptions & Custom = {}): Promise<GoalStatus> {
    return this.#running(import("./running.ts").then(({ run }) => run(this.context, options)));
  }

  /** Makes a stopped goal active, with any new limits, and runs it. */
  resume(options: ResumeOptions = {}): Promise<GoalStatus> {
    return this.#running(import("./running.ts").then(({ resume }) => resume(this.context, options)));
  }

  /** The stored events, oldest first. With `follow`, also new ones for as long as the goal runs. */
  async *events(options: WatchOptions = {}): AsyncGenerator<GoalEvent> {
    // The caller awaits the run after its events, and until then its failure must not end the process as unhandled.
    if (options.follow) this.#run?.catch(() => {});
    yield* (await import("./watch.ts")).watch(this.context, options, () => this.#run !== null);
  }

  /** Ends the running turn, and settles once the goal's process has let go. */
  async pause(): Promise<void> {
    await (await import("./controls.ts")).pause(this.context);
  }

  /** Ends the goal as unmet. Its files and history stay. */
  async clear(): Promise<void> {
    await (await import("./controls.ts")).clear(this.context);
  }

  /** Steers the agent, or answers its question. */
  async say(text: string): Promise<void> {
    (await import("./controls.ts")).say(this.context, text);
  }

  /** Holds back the next turn for a short while, since a message is on its way. */
  async typing(isTyping: boolean): Promise<void> {
    (await import("./controls.ts")).typing(this.context, isTyping);
  }

  async edit(edit: GoalEdit): Promise<void> {
    await (await import("./edit.ts")).edit(this.context, edit);
  }

  /** Approves the held change or plan, and verifies a claim that waited for it. No worker runs, unless `detach` lets the goal go on. */
  approve(options: AnswerOptions = {}): Promise<GoalStatus> {
    return this.#running(import("./approval.ts").then(({ approve }) => approve(this.context, options)));
  }

  /** Puts the held change back, and tells the agent why. With `detach`, the goal then goes on. */
  async reject(why?: string, options: AnswerOptions = {}): Promise<void> {
    await (await import("./approval.ts")).reject(this.context, why, options);
  }

  /** Runs every check now, with no worker. */
  check(options: RunOptions & Custom = {}): Promise<CheckOutcome> {
    return this.#running(import("./verify.ts").then(({ check }) => check(this.context, options)));
  }

  /** Puts the files back as they were before a turn, or takes back the last undo. Returns what it did, in words. */
  async undo(turn?: number): Promise<string> {
    return (await import("./undo.ts")).undo(this.context, turn);
  }

  /** Brings files back from a snapshot. Returns what it did, in words. */
  async restore(snapshot: string, paths: string[] = []): Promise<string> {
    return (await import("./undo.ts")).restore(this.context, snapshot, paths);
  }

  /** Asks about the work in a read-only branch of the conversation, which is then thrown away. */
  async side(question: string, options: RunOptions & Custom = {}): Promise<string> {
    return (await import("./side.ts")).side(this.context, question, options);
  }

  async diff(query: DiffQuery = {}): Promise<string> {
    return (await import("./diff.ts")).diff(this.context, query);
  }

  async report(): Promise<Report> {
    return (await import("./report.ts")).report(this.context);
  }

  async tasks(): Promise<TaskSummary | null> {
    return (await import("./tasks.ts")).tasksOf(this.context);
  }

  async addTask(title: string, checks: string[] = []): Promise<void> {
    (await import("./tasks.ts")).addTask(this.context, title, checks);
  }

  /** Lets go of the store, once any run in this process has ended. The goal itself is not affected. */
  close(): void {
    const close = () => this.context.store.close();
    if (this.#run) this.#run.then(close, close);
    else close();
  }

  #running<Result>(run: Promise<Result>): Promise<Result> {
    const running: Promise<Result> = run.finally(() => {
      if (this.#run === running) this.#run = null;
    });
    this.#run ??= running;
    return running;
  }
}
