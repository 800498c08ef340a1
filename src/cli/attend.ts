import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { GoalEvent } from "../goal/events.ts";
import { EXIT_CODES } from "../goal/status.ts";
import type { Goal } from "../library/goal.ts";
import type { RunOptions } from "../library/running.ts";
import type { GoalStatus } from "../library/status.ts";
import { eventLines } from "../views/event-lines.ts";
import { lines } from "../views/line.ts";
import { activityText, meters, outcomeLines } from "../views/status-lines.ts";
import { taskLines } from "../views/task-lines.ts";
import { bell, print, printDiff, printJson } from "./output.ts";

const AFTER_CTRL_C = 130;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const SHOWN_DIFF_BYTES = 20_000;
/** A terminal has one line that is kept up to date. A log gets a line when all has been quiet for a while. */
const PULSE_MS = { terminal: 1000, log: 120_000 };

/** Does `work` with a signal that aborts on Ctrl+C, SIGTERM or a closed terminal. The signal's reason says which. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stop = new AbortController();
  const abort = (name: string) => stop.abort(name);
  for (const name of STOP_SIGNALS) process.on(name, abort);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, abort);
  }
}

/** Left alone, V8 answers a long run of short-lived objects by growing its heap again and again. */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1 --optimize-for-size");
}

export function printEvent(event: GoalEvent, command: Command): void {
  const { json, verbose } = command.opts();
  if (json) printJson(event);
  else print(eventLines(event, verbose));
}

/** Stays with a goal while it runs: shows its events, and at the end why it stopped. Returns the exit code. */
export async function attend(goal: Goal, command: Command, run: (options: RunOptions) => Promise<GoalStatus>) {
  const { json, detach } = command.opts();
  keepHeapSmall();
  const pulse = json || detach ? null : startPulse(goal);
  function onEvent(event: GoalEvent): void {
    pulse?.clear();
    printEvent(event, command);
    if (!json && event.type === "turn_judged") print(lines("quiet", meters(goal.status()).join(" · "), "  "));
  }
  return interruptible(async (signal) => {
    const status = await run({ signal, detach, onEvent, bell }).finally(() => pulse?.stop());
    if (!json) await showOutcome(goal, status);
    if (detach) return 0;
    return signal.reason === "SIGINT" && status.status === "paused" ? AFTER_CTRL_C : EXIT_CODES[status.status];
  });
}

async function showOutcome(goal: Goal, status: GoalStatus): Promise<void> {
  print(lines("plain", ""));
  const maxBytes = SHOWN_DIFF_BYTES;
  const plan = status.approval?.kind === "plan" && (await goal.tasks());
  if (plan) print(taskLines(plan));
  else if (status.approval) printDiff(await goal.diff({ held: true, maxBytes }));
  else if (status.reason === "step") printDiff(await goal.diff({ turn: "last", maxBytes }));
  print(outcomeLines(status, Date.now()));
}

/** Shows the current action and its age, or the countdown of a wait. */
function startPulse(goal: Goal) {
  const { stdout } = process;
  let shown = false;
  const timer = setInterval(
    () => {
      const text = activityText(goal.status(), Date.now());
      if (!text) return;
      if (!stdout.isTTY) return print(lines("quiet", text, "  … "));
      // With wrapping off, a line of any width takes one row.
      stdout.write(`\r\u001b[2K\u001b[?7l  … ${text}\u001b[?7h`);
      shown = true;
    },
    stdout.isTTY ? PULSE_MS.terminal : PULSE_MS.log,
  );
  function clear(): void {
    if (shown) stdout.write("\r\u001b[2K");
    shown = false;
    timer.refresh();
  }
  return {
    clear,
    stop(): void {
      clear();
      clearInterval(timer);
    },
  };
}
