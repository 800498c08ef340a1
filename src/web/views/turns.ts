import { duration } from "../../goal/duration.ts";
import type { GoalEvent } from "../../goal/events.ts";
import { clipMiddle, dollars, grouped, headline, plain, plural } from "../../goal/text.ts";
import type { Watched } from "../../library/overview.ts";
import type { Outcome, TurnSummary } from "../../library/timeline.ts";
import { checkText, endingText, eventLines } from "../../views/event-lines.ts";
import type { Line } from "../../views/line.ts";
import { TURNS_PER_PAGE, type TurnRow, type TurnView } from "../model.ts";
import { outputOf, type Reader } from "./evidence.ts";

const EVENTS_SHOWN = 1000;
const LONGEST_ENTRY = 8000;
/** What the terminal puts before a line, and the page does with layout. */
const GUTTER = /^ {2}(?:│ )?|^│ /;

/** Newest first. Page 0 holds the latest turns. */
export function turnRows({ timeline }: Watched, page: number): TurnRow[] {
  const { turns } = timeline.sync();
  const end = Math.max(0, turns.length - page * TURNS_PER_PAGE);
  return turns
    .slice(Math.max(0, end - TURNS_PER_PAGE), end)
    .reverse()
    .map(turnRow);
}

function turnRow(turn: TurnSummary): TurnRow {
  const { number, startedAt, endedAt, agent, files, tokens, cost, checks, tests } = turn;
  const tally = tests ?? checks;
  const badges = new Map(turn.outcomes.flatMap((outcome) => badgeOf(outcome) ?? []).map((line) => [line.text, line]));
  return {
    number,
    startedAt,
    summary: summaryOf(turn),
    badges: [...badges.values()],
    settled: files !== null,
    facts: [
      agent && plain(agent),
      endedAt !== null && duration(endedAt - startedAt),
      files !== null && (files > 0 ? plural(files, "file") : "no change"),
      tokens !== null && plural(tokens, "token"),
      cost !== null && dollars(cost),
    ].filter((fact) => typeof fact === "string"),
    result: tally && {
      text: `${grouped(tally.passed)} / ${plural(tally.total, tests ? "test" : "check")}`,
      tone: checks?.passed === checks?.total ? "good" : "bad",
    },
  };
}

function summaryOf({ number, ending }: TurnSummary): string {
  if (number === 0) return "The start";
  if (!ending) return "Not ended yet";
  return ending.kind === "finished" ? ending.message || "No message" : headline(endingText(ending), 200);
}

// biome-ignore format: one line an event
function badgeOf(outcome: Outcome): Line | null {
  switch (outcome.type) {
    case "signal": return outcome.signal.kind === "ask" ? { text: "asked you", tone: "warn" } : null;
    case "claim_refused": return { text: "claim refused", tone: "bad" };
    case "reviewed": return outcome.review.passed ? { text: "review passed", tone: "good" } : { text: "review failed", tone: "bad" };
    case "review_failed": return { text: "no review", tone: "bad" };
    case "held": return { text: "held for approval", tone: "warn" };
    case "approved": return { text: "approved", tone: "good" };
    case "rejected": return { text: "rejected", tone: "bad" };
    case "undone": return { text: "undo", tone: "warn" };
    case "message": return { text: "you steered", tone: "heading" };
    case "status": return outcome.status === "complete" ? { text: "proven", tone: "good" } : null;
    case "committed": return outcome.id ? { text: outcome.id.slice(0, 7), tone: "quiet" } : null;
    case "commit_failed": return { text: "commit failed", tone: "bad" };
    case "task_closed": return { text: "task closed", tone: "good" };
    case "task_reopened": return { text: "task reopened", tone: "bad" };
  }
}

export function turnView({ goal, timeline }: Watched, number: number, reader: Reader): TurnView {
  const { turns } = timeline.sync();
  const { prompt, events: own, isThinned } = timeline.record(number, EVENTS_SHOWN);
  const isPartial = own.length === EVENTS_SHOWN;
  return {
    prompt: prompt && plain(prompt),
    activity: [...own, ...(turns[number]?.asides ?? [])].sort((a, b) => a.seq - b.seq).flatMap(entryOf),
    gap: isPartial
      ? `These are the turn's latest events. For all: goal log -v --turn ${number} --id ${goal.id}`
      : isThinned
        ? "For a turn this old, the store drops what the agent said and did."
        : null,
    checks: own.flatMap((event) => {
      if (event.type !== "check_finished") return [];
      const { result, on } = event;
      const text = checkText(result, on === "original");
      return { text, tone: result.passed ? "good" : "bad", output: outputOf(result, reader) } as const;
    }),
  };
}

function entryOf(event: GoalEvent): TurnView["activity"] {
  const { type, seq, at } = event;
  // Prompts and the output of checks have tabs of their own.
  const told = eventLines({ ...event, lane: undefined }, type !== "turn_started" && type !== "check_finished");
  const [first] = told.filter(({ text }) => text);
  if (!first) return [];
  const text = clipMiddle(
    told
      .map((line) => line.text.replace(GUTTER, ""))
      .filter((line) => type !== "claim_refused" || !/^`{3,}$/.test(line))
      .join("\n")
      .trim(),
    LONGEST_ENTRY,
  );
  const kind = type === "text" ? "speech" : type === "tool_result" ? "output" : "step";
  return [{ seq, at, kind, text, tone: type === "created" ? "plain" : first.tone }];
}
