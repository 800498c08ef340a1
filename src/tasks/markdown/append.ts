import { InputError } from "../../goal/errors.ts";
import { show } from "../../goal/input/text.ts";
import { type Draft, type Edit, insertion, lineEndOf } from "../entry.ts";
import type { Block } from "./blocks.ts";
import { saysSomething } from "./body.ts";
import { readLabel } from "./label.ts";

/** Writes tasks after the last one, in its form. */
export function appendBlocks(text: string, last: Block, drafts: Draft[]): Edit {
  const end = (last.body.findLast((line) => line.kind === "comment" || saysSomething(line)) ?? last.head).end;
  const lines = drafts.flatMap((draft, index) =>
    last.head.kind === "heading" ? asHeading(draft, last) : asBox(draft, last, bulletAfter(text, last, index + 1)),
  );
  const lineEnd = lineEndOf(text);
  return insertion(end, lineEnd + lines.join(lineEnd));
}

function asHeading(draft: Draft, last: Block): string[] {
  // Without an id, only a box makes a heading a task.
  const hasBox = last.head.box !== null || draft.id === null;
  const criteria = draft.criteria.length > 0 || hasBox ? draft.criteria : [draft.title];
  const heading = `${"#".repeat(last.head.level)} ${hasBox ? "[ ] " : ""}${labelOf(draft, last)}`;
  return ["", heading, ...bodyOf({ ...draft, criteria })];
}

function asBox(draft: Draft, last: Block, bullet: string): string[] {
  const indent = bullet.replace(/\S/g, " ").padEnd(last.head.indent + 2);
  return [`${bullet}[ ] ${labelOf(draft, last)}`, ...bodyOf(draft).map((line) => indent + line)];
}

function bulletAfter(text: string, { head }: Block, steps: number): string {
  return text.slice(head.start, (head.box?.start ?? 0) - 1).replace(/\d+/, (number) => String(Number(number) + steps));
}

function labelOf({ id, title }: Draft, last: Block): string {
  if (id === null) return title;
  const model = readLabel(last.head.text);
  const label = `${model.id === null ? "" : model.lead.replace(model.id, id)}${title}`;
  return readLabel(label).id === id ? label : `**${id}** ${title}`;
}

function bodyOf({ description, criteria, commands, priority, dependsOn }: Draft): string[] {
  return [
    ...(description ? description.split("\n") : []),
    ...criteria.map((criterion) => `- [ ] ${criterion}`),
    ...commands.map((command) => `- Check: ${codeSpan(command)}`),
    ...(priority === null ? [] : [`- Priority: ${priority}`]),
    ...(dependsOn.length > 0 ? [`- Depends on: ${dependsOn.join(", ")}`] : []),
  ];
}

function codeSpan(command: string): string {
  if (/[\r\n]/.test(command)) {
    throw new InputError(`A check in a Markdown list must fit on one line, but got ${show(command)}. Use a script.`);
  }
  let ticks = "`";
  while (command.includes(ticks)) ticks += "`";
  return ticks.length > 1 ? `${ticks} ${command} ${ticks}` : `\`${command}\``;
}
