import type { GoalSpec, PauseCondition } from "../goal/spec.ts";
import { listed } from "../goal/text.ts";

/* The standing part of a prompt. It is the same in every turn, so that providers' caches hit. */

const AUDIT =
  "Before you claim, audit: list the deliverables, and match each to evidence in real files and output. Green tests alone are not a finished goal.";

export function workRules(spec: GoalSpec, goalFile: string | null): string {
  const protect = [...spec.protect, ...(goalFile ? [goalFile] : [])];
  return bullets([
    checksRule(spec),
    protect.length > 0 && `Protected, and put back if you change them: ${listed(protect, 20)}.`,
    spec.allowTestChanges
      ? "You may change existing tests where the goal needs it."
      : "Add tests freely. Do not weaken, skip or special-case existing tests, or change how they are run: the originals are used to judge you.",
    ...spec.pauseOn.map(pauseRule),
    spec.tasksFile !== null &&
      `Work on the one task given below; a claim is about that task. Goalpost marks it in ${spec.tasksFile}. You may add tasks there, and never drop or weaken one. Append what the next turn should know to progress.txt.`,
    spec.commit ? "Goalpost commits your work. Do not commit, and never push." : "Do not commit, and never push.",
    AUDIT,
  ]);
}

export function planningRules(spec: GoalSpec): string {
  return bullets([
    `Plan only. You may write specs/*.md and ${spec.tasksFile}; any other change is put back. Make no commits.`,
    "Read the code first, and do not assume that something is missing. Name the jobs to be done, then write one spec for each topic.",
    `${spec.tasksFile} lists small tasks, the most important first, each with a command that fails now and passes when it is done:\n  - [ ] T2: Title\n    - Check: \`command\`\n    - Depends on: T1`,
    checksRule(spec),
    'List what only the user can decide under "## Open questions".',
    "When the plan is whole, end the file with the line `STATUS: PLANNING_COMPLETE`.",
  ]);
}

/** Whether the agent has the goal tools. With `claim` it has only `update_goal`, and its messages are not seen. */
export type Tools = boolean | "claim";

export const CLAIM_BY_TOOL = "call update_goal, which answers with the verdict";

export function signalRules({ completionPromise }: GoalSpec, tools: Tools): string {
  if (tools === "claim")
    return `When the goal is done, ${CLAIM_BY_TOOL}. If the goal or a check is wrong, tell the user.`;
  const how = (tool: string, tag: string) => (tools ? `${tool}, or \`${tag}\`` : `\`${tag}\``);
  const intro = `To signal, ${tools ? "call the tool or " : ""}put the tag alone on a line of your final message, without backticks:`;
  return `${intro}\n${bullets([
    `Done: ${how("update_goal", `<promise>${completionPromise}</promise>`)}`,
    `You need the user, or the goal or a check is wrong: ${how("ask_user", "<ask>question</ask>")}`,
    `Something slow is running; never poll it: ${how("wait", "<wait>10m</wait>")}`,
  ])}`;
}

function checksRule({ checks }: GoalSpec): string | false {
  const shown = checks.map(({ name, run, hidden, final }) => {
    if (hidden) return `${name} (hidden)`;
    return `${run === null ? name : `\`${run}\``}${final ? " (on a claim)" : ""}`;
  });
  return shown.length > 0 && `Goalpost runs these checks itself, and all must pass: ${shown.join(", ")}.`;
}

function pauseRule(condition: PauseCondition): string {
  switch (condition.kind) {
    case "delete-file":
      return "Deleting a file stops the work for the user's approval.";
    case "add-dependency":
      return "Adding a dependency stops the work for the user's approval.";
    case "change":
      return `Changing ${condition.glob} stops the work for the user's approval.`;
    case "ask-first":
      return `Ask the user first: ${condition.sentence}`;
  }
}

export function bullets(lines: (string | false)[]): string {
  return lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n");
}
