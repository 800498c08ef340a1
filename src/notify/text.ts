import type { Notice } from "../goal/records.ts";
import { oneLine } from "../goal/text.ts";

const TITLES: Record<Notice["event"], string> = {
  complete: "Goal complete",
  blocked: "Goal needs you",
  budget_limited: "Goal reached its budget",
  usage_limited: "Goal hit a usage limit",
  question: "The agent has a question",
  fault: "Goalpost failed",
  test: "Test from Goalpost",
};

/** Fixed words only, so that it is safe in a header or an option. */
export function titleOf(notice: Notice): string {
  return TITLES[notice.event];
}

/** Within Discord's 2,000 characters and ntfy's 4,096 bytes, whatever the script. */
export function bodyOf({ message, objective, workspace, id }: Notice): string {
  return [oneLine(message, 600), `Goal ${oneLine(id, 40)}: ${oneLine(objective, 160)}`, oneLine(workspace, 120)].join(
    "\n",
  );
}

export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
