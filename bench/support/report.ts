import { availableParallelism } from "node:os";
import { grouped } from "../../src/goal/text.ts";

export interface Report {
  title: string;
  /** The first row holds the headings. */
  rows: (string | number)[][];
  targets: { wanted: string; seen: string; met: boolean }[];
  notes?: string[];
}

export type Scenario = () => Promise<Report>;

export function markdown({ title, rows: [head = [], ...rows], targets, notes = [] }: Report): string {
  const cell = (value: string | number) => (typeof value === "number" ? grouped(Math.round(value)) : value);
  const line = (row: (string | number)[]) => `| ${head.map((_, at) => cell(row[at] ?? "")).join(" | ")} |`;
  const table = [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)];
  const verdicts = targets.map(({ wanted, seen, met }) => `${wanted}: ${met ? "met" : "**missed**"} (${seen}).`);
  const remarks = [...verdicts, ...notes].map((text) => `- ${text}`);
  return `${[`## ${title}`, table.join("\n"), remarks.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** A target for the ratio of two figures. */
export function atMost(wanted: string, limit: number, ours: number, theirs: number): Report["targets"][number] {
  return { wanted, seen: `${(ours / theirs).toFixed(2)}×`, met: ours / theirs <= limit };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Measures every subject once a round, so that all meet the same load. Gives each subject's results. */
export async function inRounds<Subject, Result>(
  rounds: number,
  subjects: Subject[],
  measure: (subject: Subject) => Promise<Result> | Result,
): Promise<Result[][]> {
  const results = subjects.map((): Result[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [at, subject] of subjects.entries()) results[at]?.push(await measure(subject));
  return results;
}

/** For figures that do not depend on load: as many at once as there are cores, and one more. */
export async function sideBySide<Item, Result>(items: Item[], measure: (item: Item) => Promise<Result>) {
  const results: Result[] = [];
  const queue = items.entries();
  async function lane(): Promise<void> {
    for (const [at, item] of queue) results[at] = await measure(item);
  }
  await Promise.all(Array.from({ length: availableParallelism() + 1 }, lane));
  return results;
}
