import { resolve } from "node:path";
import { looksLikeGoalFile } from "../cli/arguments.ts";
import { settingsOf } from "../cli/flags.ts";
import { created, planOf } from "../cli/start.ts";
import { editInEditor } from "../cli/steer.ts";
import { InputError } from "../goal/errors.ts";
import { parsed } from "./arguments.ts";
import type { View } from "./commands.ts";

/** Starts a goal in a process of its own, so that it can outlive the view. */
export async function start({ screen, attachment }: View, line: string, how: "run" | "follow" | "plan"): Promise<void> {
  const command = parsed("run", line);
  const [text] = command.args;
  const { promptFile, yes } = command.opts();
  if (how === "follow" && text === undefined) throw new InputError("Name the file: /goal follow FILE.");
  const what = how === "follow" || looksLikeGoalFile(text) ? { file: text } : { objective: text, file: promptFile };
  const plan = how === "plan" ? (yes ? "yes" : "confirm") : planOf(command);
  const goal = await created({ ...settingsOf(command), ...what, plan }, async (problem, question) => {
    // No letter, since the question may come up while the user is typing.
    const answer = await screen.ask(`${problem}\n${question}`, [
      ["ctrl+y", "yes"],
      ["n", "no"],
    ]);
    return answer === "ctrl+y";
  });
  await attachment.attach(goal);
  await goal.run({ detach: true });
}

export async function resume({ attachment }: View, line: string): Promise<void> {
  const command = parsed("resume", line);
  await attachment.required().resume({ ...settingsOf(command), detach: true });
}

export async function edit({ screen, attachment }: View, line: string): Promise<void> {
  const goal = attachment.required();
  if (!line) return screen.away(() => editInEditor(goal));
  const command = parsed("edit", line);
  const [text] = command.args;
  const what = looksLikeGoalFile(text) ? { file: text } : { objective: text, file: command.opts().file };
  await goal.edit({ ...settingsOf(command), ...what, file: what.file && resolve(what.file) });
}
