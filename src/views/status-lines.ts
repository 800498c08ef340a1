import { duration } from "../goal/duration.ts";
import { isFinished, type Limit, type Status } from "../goal/status.ts";
import { dollars, grouped, headline, listed } from "../goal/text.ts";
import { type GoalStatus, isGoing, type Spending } from "../library/status.ts";
import { countsText, SLEEP_REASONS, timeOfDay } from "./event-lines.ts";
import { type Line, lines, type Tone } from "./line.ts";

const USER_WORK_SHOWN = 3;

export const STATUS_TONES: Record<Status, Tone> = {
  active: "heading",
  complete: "good",
  blocked: "warn",
  budget_limited: "warn",
  usage_limited: "warn",
  paused: "warn",
  unmet: "bad",
};

export function stateText({
  status,
  reason,
  running,
  hosted,
}: Pick<GoalStatus, "status" | "reason" | "running" | "hosted">): string {
  if (status === "active" && !running && !hosted) return "active, but no process holds it";
  return reason ? `${status} (${reason})` : status;
}

/** `share` is how much of the whole is used, or null where there is no limit. */
export interface Gauge {
  of: Limit | "tasks";
  text: string;
  share: number | null;
}

/** Budget used and left, one entry a limit. */
export function gauges(status: GoalStatus): Gauge[] {
  const { budget, turns, elapsedMs, tokens, cost, tasks } = status;
  const used = tokens.used ?? 0;
  const gauge = (of: Gauge["of"], text: string | false | null, part: number, whole: number | null): Gauge[] =>
    text ? [{ of, text, share: whole ? part / whole : null }] : [];
  const tokensText =
    budget.tokens === null
      ? tokens.used !== null && `${grouped(used)} tokens`
      : `${grouped(used)} / ${grouped(budget.tokens)} tokens, ${grouped(Math.max(0, budget.tokens - used))} left`;
  const spentText =
    (cost !== null || budget.cost !== null) &&
    [costText(status), ...(budget.cost ? [dollars(budget.cost)] : [])].join(" / ");
  return [
    ...gauge("turns", `${turns} / ${budget.turns} turns`, turns, budget.turns),
    ...(tasks ? gauge("tasks", `${tasks.done} / ${tasks.total} tasks`, tasks.done, tasks.total) : []),
    ...gauge("tokens", tokensText, used, budget.tokens),
    ...gauge("cost", spentText, cost ?? 0, budget.cost),
    ...gauge("time", `${duration(elapsedMs)} / ${duration(budget.timeMs)}`, elapsedMs, budget.timeMs),
  ];
}

export function meters(status: GoalStatus): string[] {
  return gauges(status).map(({ text }) => text);
}

export function costText({ cost, costIsEstimate, tokens }: Spending): string {
  if (cost === null) return tokens.used === null ? dollars(0) : "cost unknown";
  return costIsEstimate ? `${dollars(cost)} (estimate)` : dollars(cost);
}

/** What is happening now, and for how long: this tells a working agent from a hung one. */
export function activityText({ sleep, action }: GoalStatus, now: number): string | null {
  if (sleep) return `${SLEEP_REASONS[sleep.why]}: ${duration(sleep.until - now)} left, until ${timeOfDay(sleep.until)}`;
  if (!action) return null;
  const seconds = Math.round((now - action.at) / 1000);
  return `${action.text} (${seconds > 0 ? `${duration(seconds * 1000)} ago` : "just now"})`;
}

/** What to type next, each with what it does. */
export function nextCommands(status: GoalStatus): [command: string, effect: string][] {
  const resume: [string, string] = ["goal resume", "goes on"];
  if (isFinished(status.status))
    return [
      ["goal report", "shows the evidence"],
      ["goal diff", "shows the work"],
    ];
  if (status.approval) {
    const look: [string, string] =
      status.approval.kind === "plan" ? ["goal tasks", "shows the plan"] : ["goal diff --held", "shows the change"];
    return [look, ["goal approve", "accepts it"], ['goal reject "WHY"', "sends it back"]];
  }
  if (status.status === "budget_limited")
    return [[`goal resume --max-${status.reason} ${higherLimit(status)}`, "raises the limit, and goes on"]];
  if (status.reason === "question") return [['goal say "TEXT"', "answers"], resume];
  if (status.reason === "stalled")
    return [["goal log", "shows what was tried"], ['goal say "TEXT"', "gives the agent a hint"], resume];
  if (status.reason === "step")
    return [
      ["goal resume", "takes one more turn"],
      ["goal resume --no-step", "lets it run"],
      ["goal undo", "takes this turn back"],
    ];
  if (isGoing(status))
    return [
      ["goal log -f", "follows it"],
      ["goal pause", "stops it"],
    ];
  return [resume, ["goal clear", "ends it"]];
}

export function higherLimit({ reason, budget, turns, tokens, cost }: GoalStatus): string {
  if (reason === "tokens") return `${Math.ceil(Math.max(budget.tokens ?? 0, tokens.used ?? 0) / 500)}k`;
  if (reason === "cost") return (Math.max(budget.cost ?? 0, cost ?? 0, 0.01) * 2).toFixed(2);
  return reason === "time" ? `${Math.ceil(budget.timeMs / 30_000)}m` : String(Math.max(budget.turns, turns) * 2);
}

/** Why the goal stands as it does, and what to type next. */
export function outcomeLines(status: GoalStatus, now: number): Line[] {
  const state = stateText(status);
  const commands = nextCommands(status).map(([command, effect]) => [forGoal(status, command), effect] as const);
  const width = Math.max(...commands.map(([command]) => command.length)) + 3;
  const activity = activityText(status, now);
  const isWorktree = status.dir !== status.folder;
  return [
    ...lines(STATUS_TONES[status.status], `Goal ${status.id} is ${state}. ${status.detail ?? ""}`.trim()),
    ...lines("plain", meters(status).join(" · "), "  "),
    ...(activity ? lines("plain", activity, "  ") : []),
    ...(status.question && status.reason !== "question"
      ? lines("warn", `The agent asks: ${status.question}`, "  ", "  │ ")
      : []),
    ...(status.commitProblem ? lines("bad", `The last commit failed: ${status.commitProblem}`, "  ", "  │ ") : []),
    ...userWorkLines(status),
    ...(status.hosted && status.status === "active" && !status.running
      ? lines("plain", `The work happens in ${status.agent}. If that is idle, a message there sets it going.`, "  ")
      : []),
    ...(isWorktree ? lines("plain", `The work is on the branch ${status.branch}, in ${status.dir}`, "  ") : []),
    ...commands.flatMap(([command, effect]) => lines("quiet", command.padEnd(width) + effect, "  ")),
  ];
}

/** Goals in worktrees share a folder, so a command must say which. */
function forGoal({ id, dir, folder }: GoalStatus, command: string): string {
  return dir === folder ? command : `${command} --id ${id}`;
}

/** An agent's `git checkout .` or `git clean` would otherwise pass for ordinary work. */
function userWorkLines(status: GoalStatus): Line[] {
  const { userWorkChanged } = status;
  const told = userWorkChanged.slice(0, USER_WORK_SHOWN).map(({ snapshot, paths }) => {
    const command = forGoal(status, `goal restore ${snapshot}`);
    return `The agent changed your uncommitted work in ${listed(paths, 5)}. To bring back what was there: ${command}`;
  });
  const more = userWorkChanged.length > USER_WORK_SHOWN ? ["`goal report` lists more."] : [];
  return [...told, ...more].flatMap((text) => lines("warn", text, "  "));
}

export function checkLines({ checks }: GoalStatus): Line[] {
  return checks.flatMap(({ name, passed, tests, flaky }) => {
    const counts = tests ? `: ${countsText(tests)}` : passed === null ? ": not run yet" : "";
    const [mark, tone] =
      passed === null ? (["·", "quiet"] as const) : passed ? (["✓", "good"] as const) : (["✗", "bad"] as const);
    return lines(tone, `${mark} ${headline(name)}${counts}${flaky ? " (flaky)" : ""}`, "  ");
  });
}

export function statusLines(status: GoalStatus, now: number): Line[] {
  const spenders = Object.entries(status.spend).map(
    ([spender, { tokens }]) => `${spender} ${grouped(tokens.used ?? 0)}`,
  );
  return [
    ...lines("heading", headline(status.objective, 160)),
    ...checkLines(status),
    ...(status.currentTasks.length > 0
      ? lines("plain", headline(`Task: ${listed(status.currentTasks, 4)}`, 200), "  ")
      : []),
    ...(spenders.length > 1 ? lines("plain", `Tokens: ${spenders.join(", ")}`, "  ") : []),
    ...outcomeLines(status, now),
  ];
}
