import { isFinished, isLive } from "../goal/status.ts";
import { plain } from "../goal/text.ts";
import type { Handover } from "../library/hosted.ts";
import { checkLines, meters, nextCommands, stateText } from "./status-lines.ts";

/** Where a hosted goal stands, for the agent's own window. `pickUp` is the command that goes on with it there. */
export function handoverText({ status, notes }: Handover, pickUp: string | null): string {
  const { id, detail } = status;
  const live = isLive(status.status);
  const proof = live || status.status === "complete" ? "" : ", and unproven";
  const commands = nextCommands(status).map(([command, effect]) => `\`${command}\` ${effect}`);
  const inTerminal = `${isFinished(status.status) ? "Now" : "In a terminal of your own,"} ${commands.join("; ")}.`;
  const text = [
    `Goal ${id} is ${stateText(status)}${proof}. ${detail ?? ""}`.trim(),
    ...checkLines(status).map((line) => line.text),
    `  ${meters(status).join(" · ")}`,
    ...notes,
    status.question && status.reason !== "question" && `The agent asks: ${status.question}`,
    pickUp ? `${pickUp} goes on with it.` : (!live || status.turns <= 1) && inTerminal,
  ];
  return plain(text.filter(Boolean).join("\n"));
}
