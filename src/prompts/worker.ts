import { relative } from "node:path";
import { amount, limitsOf, usedBy } from "../goal/budget.ts";
import type { TurnStart } from "../goal/events.ts";
import type { Lane } from "../goal/lane.ts";
import { defuseTags } from "../goal/signals.ts";
import { type GoalState, isPlanning, openTasks, unheardMessages } from "../goal/state.ts";
import { clip, clipMiddle, plural } from "../goal/text.ts";
import { attempts, brief, type Memory, section } from "./brief.ts";
import { steeringNotice, WRAP_UP_NOTICE } from "./notices.ts";
import { describeFailures } from "./results.ts";
import { bullets, CLAIM_BY_TOOL, planningRules, signalRules, type Tools, workRules } from "./rules.ts";

const RESTATED_LENGTH = 1500;
const LONGEST_TASK = 20_000;

const LOOPHOLE_HUNT =
  "The plan is drafted. Now hunt for loopholes in it: could every check pass with the goal still unmet? Is a part of the goal in no task? Is a task too large, or in the wrong order? Fix what you find, and list the open questions.";

export interface PromptContext {
  elapsedMs: number;
  tools: Tools;
  memory: Memory | null;
  history: string[];
  /** Holds the whole of an objective that is restated in part. */
  objectiveFile: string;
}

export function isRestatedInPart(objective: string): boolean {
  return objective.length > RESTATED_LENGTH;
}

/** A fresh context gets the goal, the rules and a brief. A resumed one gets a short restatement. Both get the news. */
export function workerPrompt(state: GoalState, lane: Lane, turn: TurnStart, context: PromptContext): string {
  const opening = turn.fresh
    ? [...standingPart(state, context.tools), ...brief(state, lane, context.memory, context.history)]
    : restatement(state, context);
  const news = [
    taskPart(state, turn.task, turn.fresh),
    ...unheardMessages(state, lane).map(({ text }) => steeringNotice(text)),
    ...lane.feedback,
    isPlanning(state) ? "" : checksPart(lane),
    state.plan === "auditing" ? LOOPHOLE_HUNT : "",
    redirection(lane),
    budgetPart(state, context.elapsedMs, turn),
  ];
  return joined([...opening, ...news]);
}

/** The answer to `get_goal`. */
export function describeGoal(state: GoalState, lane: Lane, elapsedMs: number, tools: Tools = true): string {
  return joined([
    ...standingPart(state, tools).slice(1),
    taskPart(state, lane.task, true),
    checksPart(lane),
    `Status: ${state.standing.status}. ${budgetLeft(state, elapsedMs)}`,
  ]);
}

/** No line of a prompt reads as a tag, so an agent that echoes it signals nothing. */
export function joined(parts: string[]): string {
  return `${defuseTags(parts.filter(Boolean).join("\n\n"))}\n`;
}

export function goalPart(objective: string): string {
  return `<goal>\n${objective.trim()}\n</goal>`;
}

function standingPart(state: GoalState, tools: Tools): string[] {
  const { spec, folder } = state;
  return [
    "You are working unattended toward the user's goal. Goalpost checks the files after each turn, and decides when the goal is done. Keep working until it is.",
    goalPart(spec.objective),
    isPlanning(state) ? planningRules(spec) : workRules(spec, spec.file && relative(folder, spec.file)),
    signalRules(spec, tools),
  ];
}

function restatement(state: GoalState, { objectiveFile, tools }: PromptContext): string[] {
  const { objective, completionPromise } = state.spec;
  const shortened = `${clip(objective, RESTATED_LENGTH)}\n(The whole goal is in ${objectiveFile})`;
  const claim =
    tools === "claim" ? CLAIM_BY_TOOL : `claim with \`<promise>${completionPromise}</promise>\` alone on a line`;
  const rules = isPlanning(state)
    ? "Plan only, and end the plan with the line `STATUS: PLANNING_COMPLETE`."
    : `Do not weaken tests, commit or push. Match each deliverable to evidence in real files and output; green tests alone are not done. Then ${claim}.`;
  return [`Go on with the goal.\n${goalPart(isRestatedInPart(objective) ? shortened : objective)}\n${rules}`];
}

function taskPart(state: GoalState, id: string | null, whole: boolean): string {
  const task = state.tasks?.find((candidate) => candidate.id === id);
  if (!task) return "";
  const heading = `Your task (${openTasks(state).length} open) is ${task.id}: ${task.title}`;
  if (!whole) return clip(heading, 300);
  const checks = task.checks.map(({ name, run, hidden }) =>
    hidden ? `${name} (hidden) must pass` : `\`${run}\` must pass`,
  );
  const parts = [heading, task.description !== task.title && task.description, bullets([...task.criteria, ...checks])];
  return clipMiddle(parts.filter(Boolean).join("\n"), LONGEST_TASK);
}

function checksPart({ results, lastTurn }: Lane): string {
  if (results.length === 0) return "";
  return (
    describeFailures(results) ||
    (lastTurn > 0 ? "The checks pass." : "The checks already pass, so they do not show that the goal is met.")
  );
}

function redirection(lane: Lane): string {
  if (lane.question)
    return "The user was called and has not answered. Try another route; if there is none, end your turn.";
  if (lane.idleTurns > 0)
    return "The last turn made no progress. Do something different: change the files, claim, or ask.";
  if (lane.repeats < 2) return "";
  const heading = `The same failure has outlasted ${lane.repeats + 1} turns. Find its cause, and take another route than these:`;
  return section(heading, attempts(lane, 3));
}

function budgetPart(state: GoalState, elapsedMs: number, turn: TurnStart): string {
  const isLast = state.turns + 1 >= state.spec.budget.turns;
  const notice =
    turn.role === "wrapup"
      ? WRAP_UP_NOTICE
      : isLast && "This is the last turn: finish what you can, and summarise what is left.";
  return [`Turn ${turn.number}. ${budgetLeft(state, elapsedMs)}`, notice].filter(Boolean).join("\n");
}

function budgetLeft(state: GoalState, elapsedMs: number): string {
  const used = usedBy(state, elapsedMs);
  const limits = limitsOf(state.spec.budget);
  const left = (limit: keyof typeof used) => Math.max(0, (limits[limit] ?? 0) - used[limit]);
  const parts = [
    plural(left("turns"), "turn"),
    limits.tokens !== null && plural(left("tokens"), "token"),
    limits.cost !== null && amount("cost", left("cost")),
    amount("time", left("time")),
  ];
  return `Budget left: ${parts.filter(Boolean).join(", ")}.`;
}
