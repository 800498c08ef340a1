import { stripVTControlCharacters } from "node:util";
import type { Notice } from "../goal/records.ts";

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

export function oneLine(text: string, maxCharacters: number): string {
  const plain = stripVTControlCharacters(text).replace(/[\p{Cc}\s]+/gu, " ");
  const characters = [...plain.trim().slice(0, 2 * maxCharacters + 1)];
  return characters.length > maxCharacters
    ? `${characters.slice(0, maxCharacters - 1).join("")}…`
    : characters.join("");
}

export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
