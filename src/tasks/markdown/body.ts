import { commandCheck } from "../../goal/input/checks.ts";
import type { Line } from "../../goal/input/markdown.ts";
import { fold } from "../../goal/input/nearest.ts";
import type { Entry } from "../entry.ts";
import { parsePriority } from "../priority.ts";
import { isId } from "./label.ts";

type Body = Pick<Entry, "description" | "criteria" | "checks" | "priority" | "dependsOn">;
type Fact = Partial<Pick<Entry, "priority" | "dependsOn"> & { commands: string[] }>;

const FIELD = /^[*_]{0,2}([\p{L} _-]{2,20}?)[*_]{0,2} ?[:：](?:\*\*|__|[*_](?=\s))?\s*(.*)$/su;
const CRITERIA_LABEL = /^[*_]{0,2}(?:acceptance(?: criteria)?|验收标准)[*_:：]{0,3}$/i;
const STATUS = /^[*_]{0,2}status(?:[*_]{0,2} ?[:：]|[*_ ]{1,5}(?:planning_)?complete)/i;

export function readBody(title: string, lines: Line[]): Body {
  const description: string[] = [];
  const criteria: string[] = [];
  const facts: Fact[] = [{ dependsOn: idsIn(/\(depends on:? ([^()]+)\)/i.exec(title)?.[1] ?? "") ?? [] }];
  const margin = lines.reduce((least, line) => (line.text ? Math.min(least, line.indent) : least), Infinity);
  for (const line of lines.filter(saysSomething)) {
    const fact = factOf(line);
    if (fact) facts.push(fact);
    if (line.box) criteria.push(line.text);
    else if (line.kind === "code") description.push(" ".repeat(line.indent - margin) + line.text);
    else if (!fact && !CRITERIA_LABEL.test(line.text))
      description.push(line.kind === "item" ? `- ${line.text}` : line.text);
  }
  return {
    description: description.join("\n").replace(/^\*{0,2}description(?::\*{0,2}|\*\*:)\s*/i, ""),
    criteria,
    checks: [...new Set(facts.flatMap((fact) => fact.commands ?? []))].map(commandCheck),
    priority: facts.find((fact) => fact.priority !== undefined)?.priority ?? null,
    dependsOn: facts.flatMap((fact) => fact.dependsOn ?? []),
  };
}

/** A status line is the agent's to change, so it is no part of the task. */
export function saysSomething({ kind, text }: Line): boolean {
  return text !== "" && kind !== "rule" && kind !== "comment" && (kind === "code" || !STATUS.test(text));
}

export function isFieldLine(line: Line): boolean {
  return factOf(line) !== null;
}

function factOf({ kind, text }: Line): Fact | null {
  const [, key = "", value = ""] = (kind !== "code" && FIELD.exec(text)) || [];
  switch (fold(key)) {
    case "check":
    case "checks":
    case "verify":
    case "verification": {
      const commands = commandsIn(value);
      return commands && { commands };
    }
    case "dependson":
    case "blockedby":
    case "依赖":
      return { dependsOn: namesIn(value) };
    case "depends":
    case "dependencies": {
      // These words also head lists of packages.
      const dependsOn = idsIn(value);
      return dependsOn && { dependsOn };
    }
    case "priority": {
      const priority = parsePriority(value);
      return priority === null ? null : { priority };
    }
    default:
      return null;
  }
}

/** Null unless the text is commands and nothing else: "`parse()` returns 3" must never be run. */
function commandsIn(text: string): string[] | null {
  const span = /(`{1,9})(?!`)(.+?)(?<!`)\1(?!`)(?:,? and |, ?| (?=`)|(?: (?:pass(?:es)?|succeeds|exits 0))?[.。]?$)/sy;
  const commands: string[] = [];
  while (span.lastIndex < text.length) {
    const [, ticks = "", command = ""] = span.exec(text) ?? [];
    if (!command.trim() || (ticks.length === 1 && command.includes("`"))) return null;
    commands.push(command.trim());
  }
  return commands.length > 0 ? commands : null;
}

function namesIn(text: string): string[] {
  const bare = text.replace(/\([^()]*\)|[*`[\]]|\.$/g, "").trim();
  if (/^(?:none|nothing|n\/a|无|[-–—])?$/i.test(bare)) return [];
  return bare.split(/[,;，、]/).flatMap((part) => {
    const name = part.trim().replace(/\s+/g, " ");
    const words = name.split(" ").filter((word) => word !== "and" && word !== "&");
    if (words.every(isId)) return words;
    const halves = name.replace(/^and /, "").split(" and ");
    return halves.every(isId) ? halves : name;
  });
}

function idsIn(text: string): string[] | null {
  const names = namesIn(text);
  return names.every((name) => isId(name) && /^(?:[A-Z#\d]|t\d)/.test(name)) ? names : null;
}
