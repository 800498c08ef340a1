import { headline } from "../goal/text.ts";
import type { TaskSummary } from "../library/tasks.ts";
import { type Line, lines } from "./line.ts";

/** Every command is shown whole, since confirming a plan lets it run. */
export function taskLines({ total, done, tasks, openQuestions }: TaskSummary): Line[] {
  return [
    ...tasks.flatMap((task) => [
      ...lines(
        task.done ? "good" : task.setAside ? "warn" : "plain",
        `[${task.done ? "x" : " "}] ${headline(`${task.id}  ${task.title}`, 160)}${task.setAside ? " (set aside)" : ""}`,
      ),
      ...(task.done ? [] : task.checks.flatMap((command) => lines("quiet", command, "      check: ", "      │ "))),
    ]),
    ...openQuestions.flatMap((question) => lines("warn", `Open question: ${question}`)),
    ...lines("heading", `${done} of ${total} done`),
  ];
}
