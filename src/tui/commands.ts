import { countOf } from "../cli/arguments.ts";
import { InputError } from "../goal/errors.ts";
import type { Hold } from "../goal/events.ts";
import { nearest } from "../goal/input/nearest.ts";
import { isFinished, isLive } from "../goal/status.ts";
import { headline } from "../goal/text.ts";
import { requireUnfinished } from "../library/guards.ts";
import { isGoing } from "../library/status.ts";
import { lines } from "../views/line.ts";
import type { Attachment } from "./attachment.ts";
import type { CommandHelp } from "./input.ts";
import { askAside, SIDE_TITLE, showDiff, showGoal, showHelp, showReport, showTasks } from "./pages.ts";
import type { Screen } from "./screen.ts";
import { inViewTerms } from "./wording.ts";

/** What a command works with. */
export interface View {
  screen: Screen;
  attachment: Attachment;
  /** Aborts when the view closes. */
  closing: AbortSignal;
  close(): void;
  /** Lets work go on while the view takes further input. */
  alongside(work: Promise<void>): void;
}

interface SlashCommand extends CommandHelp {
  /** What the view says while it runs. */
  busy?: string;
  /** Whether the words after the name are meant for this command: `/goal clear the cache` is an objective. */
  fits?(rest: string, view: View): boolean;
  /** `shown` is the held change that the user had seen when they sent the line. */
  run(view: View, rest: string, shown: Hold | null): unknown;
}

const starting = () => import("./starting.ts");
const isEmpty = (rest: string) => rest === "";
const isOnlyFlags = (rest: string) => /^(--|$)/.test(rest);
const isOneName = (rest: string) => /^("[^"]*"|'[^']*'|\S*)(\s+--|$)/.test(rest);
const hasOpenGoal = ({ attachment: { status } }: Pick<View, "attachment">) =>
  status !== null && !isFinished(status.status);

// biome-ignore format: one line a command
export const COMMANDS: SlashCommand[] = [
  { name: "/goal", takes: "[OBJECTIVE]", does: "start a goal, with any flags; or show it", busy: "Starting", run: startOrShow },
  { name: "/goal follow", takes: "FILE", does: "start the goal in a Markdown file", busy: "Starting", fits: isOneName, run: async (view, rest) => (await starting()).start(view, rest, "follow") },
  { name: "/goal pause", does: "end the running turn, and stop", busy: "Pausing", fits: isEmpty, run: ({ attachment }) => attachment.required().pause() },
  { name: "/goal resume", takes: "[LIMITS]", does: "go on; a limit given here is the new total", busy: "Resuming", fits: isOnlyFlags, run: resume },
  { name: "/goal edit", takes: "[OBJECTIVE]", does: "change the goal; with no text, in your editor", fits: (rest, view) => isOnlyFlags(rest) || hasOpenGoal(view), run: async (view, rest) => (await starting()).edit(view, rest) },
  { name: "/goal clear", does: "end the goal as unmet; its files stay", busy: "Clearing", fits: isEmpty, run: ({ attachment }) => attachment.required().clear() },
  { name: "/plan", takes: "[OBJECTIVE]", does: "start a goal with a plan; or show the plan", busy: "Starting", run: plan },
  { name: "/side", takes: "QUESTION", does: "ask about the work, leaving no trace in it", run: side },
  { name: "/approve", does: "accept the held change or plan, and go on", busy: "Approving", fits: isEmpty, run: approve },
  { name: "/reject", takes: "[WHY]", does: "send it back, and go on", busy: "Rejecting", run: reject },
  { name: "/diff", takes: "[TURN]", does: "show the held change, all the work, or a turn's", run: (view, rest) => showDiff(view, turnOf(rest)) },
  { name: "/undo", takes: "[TURN]", does: "put the files back as they were before a turn", busy: "Undoing", run: undo },
  { name: "/report", does: "show the evidence", fits: isEmpty, run: showReport },
  { name: "/help", does: "list commands and keys", run: (view) => showHelp(view, COMMANDS) },
  { name: "/quit", does: "leave (also Ctrl+D)", run: leave },
];

/** Does what a line of input asks for. */
export async function obey(view: View, line: string, shown: Hold | null): Promise<void> {
  const { screen } = view;
  const isAside = screen.page?.title === SIDE_TITLE;
  // A path, such as /etc/hosts, is text.
  const [word] = /^\/[\w-]*(?=\s|$)/.exec(line) ?? [];
  if (isAside && word === undefined) return side(view, line);
  if (word !== "/side") screen.showLatest();
  if (word === undefined) return say(view, line);

  for (const { name, busy, fits, run } of COMMANDS.toReversed()) {
    const rest = new RegExp(`^${name.replace(" ", "\\s+")}(?:\\s+(.*))?$`, "is").exec(line)?.with(0, "").join("");
    if (rest === undefined || fits?.(rest, view) === false) continue;
    screen.setBusy(busy ?? null);
    return void (await run(view, rest, shown));
  }
  if (COMMANDS.some(({ name }) => name === word)) throw new InputError(`${word} takes no text.`);
  throw new InputError(`There is no command ${word}. ${suggested(word.slice(1))}`);
}

function suggested(word: string): string {
  const byLastWord = new Map(COMMANDS.map(({ name }) => [name.replace(/.*\W/, ""), name]));
  const near = byLastWord.get(nearest(word, byLastWord.keys()) ?? "");
  return near ? `Did you mean ${near}?` : "/help lists the commands.";
}

async function startOrShow(view: View, rest: string): Promise<void> {
  if (/^(status)?$/i.test(rest)) return showGoal(view);
  // A slip such as `/goal pasue` must not set an agent to work.
  if (/^[a-z]+$/i.test(rest))
    throw new InputError(
      `"${headline(rest)}" is no command, and an objective of one word goes in quotes. ${suggested(rest)}`,
    );
  await (await starting()).start(view, rest, "run");
}

async function plan(view: View, rest: string): Promise<void> {
  if (rest === "" && view.attachment.goal) await showTasks(view);
  else await (await starting()).start(view, rest, "plan");
}

async function resume(view: View, rest: string): Promise<void> {
  const goal = view.attachment.required();
  requireUnfinished({ id: goal.id, standing: goal.status() });
  await (await starting()).resume(view, rest);
}

function approve({ attachment, closing }: View, _: string, shown: Hold | null): Promise<void> {
  return attachment.answer((goal) => goal.approve({ shown, detach: true, signal: closing }));
}

function reject({ attachment }: View, why: string, shown: Hold | null): Promise<void> {
  return attachment.answer((goal) => goal.reject(why, { shown, detach: true }));
}

async function undo({ attachment }: View, rest: string): Promise<void> {
  await attachment.tell(lines("plain", inViewTerms(await attachment.required().undo(turnOf(rest)))));
}

function side(view: View, question: string): void {
  view.attachment.required();
  if (!question) throw new InputError("Write the question too: /side QUESTION.");
  view.alongside(askAside(view, question));
}

async function say({ attachment }: View, text: string): Promise<void> {
  const goal = attachment.required();
  await goal.say(text);
  const status = goal.status();
  if (status.reason === "question") await goal.resume({ detach: true });
  else if (!isGoing(status)) await attachment.tell(lines("quiet", "Saved. The agent hears it when the goal goes on."));
}

export async function leave({ screen, attachment, close }: View): Promise<void> {
  const status = attachment.refresh();
  if (!status?.running || !isLive(status.status)) return close();
  const answer = await screen.ask("The goal is still running. Pause it, or keep it going in the background?", [
    ["p", "pause and leave"],
    ["k", "keep going and leave"],
  ]);
  if (answer === null) return;
  screen.setBusy(answer === "p" ? "Pausing" : null);
  // It may have ended while the question was open.
  attachment.refresh();
  if (answer === "p" && hasOpenGoal({ attachment })) await attachment.required().pause();
  close();
}

function turnOf(rest: string): number | undefined {
  return countOf("The turn", rest || undefined);
}
