import { InputError, messageOf } from "../goal/errors.ts";
import { heldChange } from "../library/held.ts";
import { diffLines } from "../views/diff-lines.ts";
import { type Line, lines } from "../views/line.ts";
import { reportMarkdown } from "../views/report-markdown.ts";
import { checkLines, meters } from "../views/status-lines.ts";
import { taskLines } from "../views/task-lines.ts";
import type { View } from "./commands.ts";
import type { CommandHelp } from "./input.ts";
import { inViewTerms } from "./wording.ts";

const DIFF_BYTES = 500_000;
export const SIDE_TITLE = "Side questions · the working agent never sees them";

const KEYS = [
  ["Ctrl+C", "pause the goal; else clear the line; else leave"],
  ["Tab  ↑ ↓  Ctrl+J", "complete; history; new line"],
  ["PgUp PgDn", "scroll"],
];

export function showHelp({ screen }: View, commands: CommandHelp[]): void {
  const rows = [
    ["TEXT", "steer the agent, or answer its question"],
    ...commands.map(({ name, takes = "", does }) => [`${name} ${takes}`, does]),
    ...KEYS,
  ];
  screen.openPage(
    "Help",
    rows.flatMap(([input = "", effect]) => lines("plain", `${input.padEnd(24)}${effect}`)),
  );
}

/** All that the panel may have had to shorten. */
export function showGoal({ screen, attachment }: View): void {
  const status = attachment.required().status();
  screen.openPage(`Goal ${status.id}`, [
    ...lines("plain", status.objective.trim(), "│ "),
    ...checkLines(status),
    ...lines("plain", meters(status).join(" · "), "  "),
    ...lines("quiet", `In ${status.dir}${status.branch ? `, on ${status.branch}` : ""}`, "  "),
  ]);
}

export async function showTasks({ screen, attachment }: View): Promise<void> {
  const goal = attachment.required();
  if (goal.status().approval?.kind === "plan") attachment.examined = heldChange(goal);
  const tasks = await goal.tasks();
  if (!tasks) throw new InputError("This goal has no plan or task list yet.");
  screen.openPage("Plan", taskLines(tasks));
}

export async function showReport({ screen, attachment }: View): Promise<void> {
  const rows = reportMarkdown(await attachment.required().report()).split("\n");
  screen.openPage(
    "Report",
    rows.flatMap((row) => lines(row.startsWith("#") ? "heading" : "plain", row)),
  );
}

/** With no turn: the change that waits for approval, else the whole goal's work. */
export async function showDiff({ screen, attachment }: View, turn: number | undefined): Promise<void> {
  const goal = attachment.required();
  const held = turn === undefined && goal.status().approval !== null;
  if (held) attachment.examined = heldChange(goal);
  const diff = await goal.diff({ turn, held, maxBytes: DIFF_BYTES });
  const title = held ? "The change that waits for approval" : turn ? `Changes in turn ${turn}` : "Changes so far";
  screen.openPage(title, diff ? diffLines(diff) : lines("quiet", "No file changed."));
}

/** Settles with the answer. Closing the page stops the agent that is answering. */
export async function askAside({ screen, attachment }: View, question: string): Promise<void> {
  const goal = attachment.required();
  const page = screen.page?.title === SIDE_TITLE ? screen.page : screen.openPage(SIDE_TITLE, [], "end");
  const waiting: Line = { text: "  Asking…", tone: "quiet" };
  page.body.add([...lines("heading", `You: ${question}`), waiting]);
  screen.redraw();
  const answer = await goal.side(question, { signal: page.closed }).then(
    (text) => lines("plain", text.trim(), "  │ "),
    (error) => lines("bad", inViewTerms(messageOf(error)), "  "),
  );
  page.body.replace(waiting, answer);
  screen.redraw();
}
