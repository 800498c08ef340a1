import { readChecks } from "../../goal/input/checks.ts";
import type { Field } from "../../goal/input/field.ts";
import { fold } from "../../goal/input/nearest.ts";
import { show } from "../../goal/input/text.ts";
import type { Entry } from "../entry.ts";
import { parsePriority } from "../priority.ts";
import { filled, isFilled, type Part, type Parts, partsOf } from "./keys.ts";

type Content = Omit<Entry, "start" | "marks" | "marksAreSteps" | "mark">;

export function readContent(item: Field, parts: Parts): Content {
  const titles = filled(parts.title);
  const title = titles.find((field) => fold(String(field.step)) === "title") ?? titles[0];
  const description = itemsOf(parts.description).map(proseOf).join("\n");
  const firstLine = description.split("\n", 1)[0]?.trim();
  if (!title && !firstLine) item.fail('this task has no text. Give it a "title" or a "description".');
  return {
    id: filled(parts.id)[0]?.text("an id") ?? null,
    title: (title?.text("a title") ?? firstLine ?? "").replace(/\s+/g, " "),
    description: !title && description === firstLine ? "" : description,
    criteria: itemsOf(parts.criteria).map(proseOf),
    checks: readChecks(itemsOf(parts.checks)),
    priority: rankOf(parts.priority, "a number, or high, medium or low"),
    dependsOn: itemsOf(parts.dependsOn).flatMap(namesOf),
    group: rankOf(parts.group, "a number"),
  };
}

function itemsOf(part: Parts[Part]): Field[] {
  const items: Field[] = [];
  for (const [, field] of part ?? []) for (const item of field.items()) if (isFilled(item)) items.push(item);
  return items;
}

/** A criterion can be a map with a mark of its own, and YAML reads `- Returns: 200` as one too. */
function proseOf(field: Field): string {
  if (field.isList) return field.items().map(proseOf).join(", ");
  if (!field.isMap) return field.isAbsent ? "" : field.verbatim().trim().replace(/\r\n?/g, "\n");
  const entries = field.entries();
  const marks = new Set(entries.length > 1 ? partsOf(field).mark?.map(([key]) => key) : []);
  return entries.flatMap(([key, value]) => (marks.has(key) ? [] : `${key}: ${proseOf(value)}`)).join("; ");
}

/** Outside a list, commas part the names. */
function namesOf(field: Field): string[] {
  const text = field.text("a task's id");
  if (typeof field.step === "number") return [text];
  return /^none$/i.test(text) ? [] : text.split(",").flatMap((name) => name.trim() || []);
}

function rankOf(part: Parts[Part], expected: string): number | null {
  const [field] = filled(part);
  if (!field) return null;
  return parsePriority(field.text(expected)) ?? field.fail(`expected ${expected}, but got ${show(field.value)}.`);
}
