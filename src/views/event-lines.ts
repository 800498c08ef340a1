import { duration } from "../goal/duration.ts";
import type { Ending, EventOf, GoalEvent, SleepReason } from "../goal/events.ts";
import type { CheckResult, TestCounts } from "../goal/records.ts";
import { confinesChecks } from "../goal/sandboxing.ts";
import { clip, dollars, grouped, headline, listed, plural } from "../goal/text.ts";
import { type Line, lines } from "./line.ts";

const TEXT_LINES = 12;
const REASON_LINES = 5;
const READ_ONLY =
  "The check could not write a file. If the sandbox stopped it, allow the folder: goal edit --writable PATH";

export const SLEEP_REASONS: Record<SleepReason, string> = {
  wait: "The agent asked to wait",
  every: "Between turns",
  usage_limit: "The provider's quota is spent",
  transient: "The provider is failing",
  typing: "You are typing",
};

/** What a person is told of an event; often nothing. `verbose` adds prompts and output. */
export function eventLines(event: GoalEvent, verbose = false): Line[] {
  const told = describe(event, verbose);
  if (event.lane === undefined) return told;
  const label = `[${headline(event.lane, 16)}] `;
  return told.filter(({ text }) => text).map(({ text, tone }) => ({ text: label + text, tone }));
}

// biome-ignore format: one line an event
function describe(event: GoalEvent, verbose: boolean): Line[] {
  const step = (tone: Line["tone"], text: string) => lines(tone, text, "  ", "  │ ");
  const quote = (text: string) => (text.trim() ? lines("quiet", verbose ? text.trim() : firstLines(text), "  │ ") : []);
  switch (event.type) {
    case "created": return opening(event);
    case "edited": return lines("warn", `The goal was edited: ${headline(event.spec.objective)}`);
    case "resumed": return lines("heading", "Resumed.");
    case "message": return lines("heading", `You: ${event.text}`);
    case "note": return event.text ? step("warn", event.text) : [];
    case "turn_started": return [...lines("plain", ""), ...lines("heading", turnHeading(event)), ...(verbose ? lines("quiet", event.prompt.trim(), "  > ") : [])];
    case "text": return quote(event.text);
    case "tool": return step("plain", `→ ${event.name} ${headline(event.summary, 160)}`);
    case "tool_result": return verbose ? quote(event.output) : [];
    case "warning": return step("warn", event.text);
    case "signal":
      if (event.signal.kind === "ask") return step("warn", `The agent asks: ${event.signal.question}\nAnswer with: goal say "TEXT"`);
      return event.signal.kind === "claim" ? step("plain", "The agent claims to be done.") : [];
    case "turn_ended": return event.ending.kind === "finished" ? [] : step("warn", endingText(event.ending));
    case "turn_settled": return step("plain", event.paths.length > 0 ? `Changed ${listed(event.paths, 5)}` : "No file changed.");
    case "check_finished": return [...step(event.result.passed ? "good" : "bad", checkText(event.result, event.on === "original")), ...quote(verbose ? event.result.excerpt : whyUnrun(event)), ...(metReadOnly(event.result) ? step("warn", READ_ONLY) : [])];
    case "committed": return event.id ? step("plain", `Committed ${event.id.slice(0, 7)} ${event.subject}`) : [];
    case "commit_failed": return step("bad", `The commit failed; the snapshots hold the work. ${event.why}`);
    case "claim_refused": return step("bad", `Claim refused. ${verbose ? event.why.join("\n") : firstLines(event.why[0] ?? "")}`);
    case "review_started": return lines("heading", `Review · ${event.agent} · fresh context`);
    case "reviewed": return step(event.review.passed ? "good" : "bad", event.review.passed ? "✓ The review passed." : "✗ The review failed.");
    case "review_failed": return step("bad", `The review failed: ${event.why}`);
    case "sleeping": return event.why === "typing" ? [] : step("warn", `${SLEEP_REASONS[event.why]}. Sleeping for ${duration(event.until - event.at)}, until ${timeOfDay(event.until)}.`);
    case "plan_advanced": return event.stage === "auditing" ? step("plain", "The plan is drafted. Next, the agent looks for loopholes in it.") : [];
    case "tasks_added": return event.tasks.flatMap(({ title }) => step("plain", `Task added: ${headline(title)}`));
    case "task_closed": return step("good", `✓ Task closed: ${headline(event.title)}`);
    case "task_reopened": return step("bad", `Task reopened: ${headline(event.title)}`);
    case "task_set_aside": return step("warn", `Task set aside, for lack of progress: ${headline(event.title)}`);
    case "held": return event.hold.kind === "plan" ? [] : step("warn", "Held for your approval.");
    case "approved": return lines("good", "Approved.");
    case "rejected": return lines("warn", `Rejected. ${event.why ?? ""}`.trim());
    case "undone": return lines("warn", `${event.to === null ? "Took back an undo" : `Undone to before turn ${event.to}`}: ${listed(event.paths)}`);
    case "user_edited": return event.paths.length > 0 ? step("plain", `You edited ${listed(event.paths, 5)}`) : [];
    default: return [];
  }
}

function opening({ id, spec, folder, dir, branch }: EventOf<"created">): Line[] {
  const { agents, reviewer, budget, checks } = spec;
  const names = agents.map((agent) =>
    "model" in agent && agent.model ? `${agent.name} (${agent.model})` : agent.name,
  );
  const limits = [
    plural(budget.turns, "turn"),
    duration(budget.timeMs),
    budget.tokens && `${grouped(budget.tokens)} tokens`,
    budget.cost && dollars(budget.cost),
  ];
  const facts = {
    Agent: `${names.join(", then ")}; ${confinesChecks(spec) ? "in the sandbox" : "no sandbox"}`,
    Checks:
      checks.map(({ name, hidden, final }) => name + (hidden ? " (hidden)" : final ? " (final)" : "")).join("; ") ||
      "none",
    Reviewer: reviewer === "worker" ? "the same agent, in a fresh context" : (reviewer?.name ?? "none"),
    Budget: limits.filter(Boolean).join(", "),
    Commits: spec.commit ? `on ${branch ?? "a detached HEAD"}` : "none",
    Folder:
      dir === folder
        ? `${dir}\nYour edits during a turn count as the agent's; --worktree keeps them apart.`
        : `${dir} (worktree)`,
  };
  return [
    ...lines("heading", `Goal ${id}: ${headline(spec.objective, 100)}`),
    ...Object.entries(facts).flatMap(([name, text]) => lines("quiet", text, `  ${name.padEnd(10)}`, " ".repeat(12))),
  ];
}

function turnHeading({ number, agentName, role, task, fresh }: EventOf<"turn_started">): string {
  const parts = [`Turn ${number}`, agentName, role === "plan" && "planning", role === "wrapup" && "wrapping up"];
  return [...parts, task !== null && `task ${headline(task, 40)}`, !fresh && "same context"]
    .filter(Boolean)
    .join(" · ");
}

export function endingText(ending: Exclude<Ending, { kind: "finished" }>): string {
  switch (ending.kind) {
    case "failed":
      return `The turn failed: ${firstLines(ending.failure.message)}`;
    case "timed_out":
      return ending.timeout === "turn"
        ? "The turn ran too long, and was ended."
        : "The agent was silent too long, and was ended.";
    case "cut":
      return `The turn was cut ${ending.nearly ? "near" : "at"} the limit on ${ending.limit}.`;
    case "interrupted":
      return "The turn was interrupted.";
  }
}

export function checkText(
  { name, passed, tests, timedOut, flaky, durationMs }: CheckResult,
  onOriginal = false,
): string {
  const facts = [
    timedOut ? "timed out" : tests ? countsText(tests) : passed ? "passed" : "failed",
    !passed && !timedOut && tests?.failed === 0 && "the check failed",
    flaky && "flaky",
    onOriginal && "on the original yardstick",
    duration(durationMs),
  ];
  return `${passed ? "✓" : "✗"} ${headline(name)}: ${facts.filter(Boolean).join(", ")}`;
}

export function countsText({ passed, failed }: TestCounts): string {
  return passed + failed === 0 ? "no test ran" : `${passed} of ${plural(passed + failed, "test")} pass`;
}

/** A check that fails before any turn, with no failing test, may be one that no agent can mend, such as a typo. */
function whyUnrun({ turn, result: { passed, hidden, tests, excerpt } }: EventOf<"check_finished">): string {
  const unexplained = turn === undefined && !passed && !hidden && !tests?.failed;
  return unexplained && !excerpt.startsWith("Exited with code") ? firstLines(excerpt, REASON_LINES) : "";
}

function metReadOnly({ passed, hidden, excerpt }: CheckResult): boolean {
  return !passed && !hidden && /\bEROFS\b|Read-only file system/i.test(excerpt);
}

export function timeOfDay(time: number): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? "" : `${date.toDateString().slice(0, 10)} `;
  return day + date.toTimeString().slice(0, 8);
}

function firstLines(text: string, count = TEXT_LINES): string {
  const all = text.trim().split("\n");
  const shown = all.slice(0, count).map((line) => clip(line, 400));
  return [...shown, ...(all.length > count ? [`… ${plural(all.length - count, "more line")}`] : [])].join("\n");
}
