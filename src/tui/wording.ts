import type { GoalStatus } from "../library/status.ts";
import { nextCommands } from "../views/status-lines.ts";

/** Spells the commands in a message as they are typed in the view. */
export function inViewTerms(text: string): string {
  return text
    .replace(/\bgoal say "TEXT"/g, "a message")
    .replace(/(?<=^|`)goal (?:run\b|(?=(?:pause|resume|edit|clear|follow)\b))/g, (found) =>
      found === "goal run" ? "/goal" : "/goal ",
    )
    .replace(/(?<=^|`)goal (approve|reject|undo|side|report|diff)\b(?: --held)?/g, "/$1")
    .replace(/^goal tasks$/, "/plan")
    .replace(/"(WHY|OBJECTIVE|QUESTION)"/g, "$1");
}

/** What to type next. The log is on the screen already. */
export function nextInputs(status: GoalStatus): [input: string, effect: string][] {
  return nextCommands(status)
    .filter(([command]) => !command.startsWith("goal log"))
    .map(([command, effect]) => [inViewTerms(command), effect]);
}
