import type { Lane } from "../goal/lane.ts";
import type { GoalState } from "../goal/state.ts";
import { clip, clipMiddle, listed } from "../goal/text.ts";
import { fenced } from "./results.ts";
import { bullets } from "./rules.ts";

/** What a Ralph set-up keeps in files, already cut to size. */
export interface Memory {
  patterns: string;
  progress: string;
  errors: string;
}

const EARLIER_MESSAGES = 20;

/** What a fresh context needs in order to go on. Its size is bounded, however long the goal has run. */
export function brief(state: GoalState, lane: Lane, memory: Memory | null, history: string[]): string[] {
  const steering = state.messages.filter(({ seq }) => seq <= lane.heard).slice(-EARLIER_MESSAGES);
  const lastWord = lane.attempts.length > 0 ? lane.lastMessage.replace(/^\s*<promise>.*$/gm, "").trim() : "";
  return [
    section("Earlier, the user said:", bullets(steering.map(({ text }) => clip(text, 1000)))),
    section("Codebase patterns, from progress.txt:", quoted(memory?.patterns)),
    section("The end of progress.txt:", quoted(memory?.progress)),
    section("The end of errors.log:", quoted(memory?.errors)),
    section("Latest commits:", bullets(history.map((subject) => clip(subject, 100)))),
    section("The files hold the work of earlier turns. The latest:", attempts(lane)),
    section("The last turn ended by saying:", lastWord.includes("\n") ? quoted(clipMiddle(lastWord, 1200)) : ""),
  ];
}

export function attempts(lane: Lane, count = lane.attempts.length): string {
  return bullets(
    lane.attempts.slice(-count).map(({ turn, summary, paths, progress }) => {
      const changed = paths.length > 0 ? `changed ${listed(paths, 4)}` : "changed nothing";
      return `Turn ${turn} ${changed}${progress ? "" : ", no progress"}${summary && `: ${summary.replaceAll("<", "‹")}`}`;
    }),
  );
}

export function section(heading: string, body: string): string {
  return body && `${heading}\n${body}`;
}

function quoted(text = ""): string {
  return text.trim() && fenced(text);
}
