import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { messageOf } from "../../goal/errors.ts";
import { clipMiddle } from "../../goal/text.ts";
import type { TurnRequest } from "../agent.ts";
import { isReadOnly } from "../turn-tools.ts";
import { readConfined } from "./tools/files.ts";

const WORKER = `You are a coding agent working unattended in a project folder. Act through the tools; paths are relative to that folder.
Read code before you change it, make focused edits in the project's style, and run the tests to see that they work.
Make independent tool calls together. A reply with no tool call ends your turn, so finish with a short, truthful summary.`;

const READER = `You are examining a project folder with read-only tools; paths are relative to that folder.
Base what you say on the files. A reply with no tool call is your final answer.`;

/** Holds nothing that changes from turn to turn, so that providers' caches hit. */
export function systemPrompt(turn: TurnRequest, maxChars: number): string {
  const parts = [isReadOnly(turn) ? READER : WORKER, `Folder: ${turn.cwd} (${process.platform})`];
  // The worker can edit AGENTS.md, so it must not be able to instruct its own reviewer there.
  const files = turn.role === "review" ? [] : guideFiles(turn.cwd);
  for (const file of files) {
    const name = relative(turn.cwd, file);
    try {
      parts.push(`The project's ${name}:\n${clipMiddle(readConfined(turn, file).text.trim(), maxChars)}`);
    } catch (error) {
      turn.emit({ type: "warning", text: `${name} was not read. ${messageOf(error)}` });
    }
  }
  return parts.join("\n\n");
}

/** Each AGENTS.md from the repository's root down to the folder; outside a repository, only the folder's own. */
function guideFiles(cwd: string): string[] {
  const folders = [cwd];
  for (let folder = cwd; !existsSync(join(folder, ".git")); folders.unshift(folder)) {
    if (folder === dirname(folder)) return guideIn(cwd);
    folder = dirname(folder);
  }
  return folders.flatMap(guideIn);
}

function guideIn(folder: string): string[] {
  const paths = ["AGENTS.md", "agents.md", "Agents.md", "AGENTS.MD"].map((name) => join(folder, name));
  return paths.filter((path) => existsSync(path)).slice(0, 1);
}
