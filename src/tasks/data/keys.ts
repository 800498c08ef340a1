import type { Field } from "../../goal/input/field.ts";
import { fold } from "../../goal/input/nearest.ts";

/** The keys that stand for each part, without letter case or separators. Any other key is left alone. */
const KEYS = {
  list: ["userstories", "stories", "tasks"],
  branch: ["branchname"],
  id: ["id"],
  title: ["title", "name", "task"],
  description: ["description", "details"],
  criteria: ["acceptancecriteria", "acceptance", "criteria", "steps"],
  checks: ["check", "checks", "verify"],
  priority: ["priority"],
  dependsOn: ["dependson", "dependencies", "blockedby"],
  group: ["parallelgroup"],
  mark: ["passes", "passed", "complete", "completed", "tested", "done", "status"],
};

export type Part = keyof typeof KEYS;
export type Parts = { [P in Part]?: [key: string, field: Field][] };

const PART_OF_KEY = new Map(Object.entries(KEYS).flatMap(([part, keys]) => keys.map((key) => [key, part as Part])));

/** A map's keys, as they are spelt, by the part that each stands for. */
export function partsOf(map: Field): Parts {
  const parts: Parts = {};
  for (const entry of map.entries()) {
    const part = PART_OF_KEY.get(entry[0]) ?? PART_OF_KEY.get(fold(entry[0]));
    if (part) parts[part] = [...(parts[part] ?? []), entry];
  }
  return parts;
}

/** The values of a part that say something. */
export function filled(part: Parts[Part]): Field[] {
  return part?.map(([, field]) => field).filter(isFilled) ?? [];
}

export function isFilled({ value }: Field): boolean {
  return typeof value === "string" ? value.trim() !== "" : value !== null;
}
