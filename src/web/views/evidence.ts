import type { CheckResult } from "../../goal/records.ts";
import { grouped, headline, plain } from "../../goal/text.ts";
import type { Goal } from "../../library/goal.ts";
import type { Report } from "../../library/report.ts";
import type { TaskSummary } from "../../library/tasks.ts";
import type { Line, Tone } from "../../views/line.ts";
import { isMet, resultText, uncommittedItems } from "../../views/report-markdown.ts";
import type { Evidence, TaskRow } from "../model.ts";

const ITEMS_SHOWN = 500;

/** Who may read: the user alone, or whoever gets a saved file, which may be the agent. */
export type Reader = "user" | "anyone";

export function outputOf({ hidden, excerpt }: CheckResult, reader: Reader): string {
  return hidden && reader === "anyone" ? "This check is hidden, so its output is left out." : plain(excerpt).trim();
}

export async function evidenceView(goal: Goal, reader: Reader): Promise<Evidence> {
  const [report, tasks] = await Promise.all([goal.report(), goal.tasks()]);
  const { review } = report;
  return {
    criteria: report.criteria.map(({ text, met, evidence }) => ({
      text: plain(text),
      verdict: verdictOf(isMet(met, review)),
      evidence: evidence && plain(evidence),
    })),
    review: review && {
      text: `Reviewed by ${plain(review.agent)}, in a fresh context: ${review.passed ? "passed" : "failed"}`,
      tone: review.passed ? "good" : "bad",
      output: plain(review.findings).trim(),
    },
    checks: report.checks.map(({ name, before, after, flaky }) => ({
      name: headline(name, 200),
      before: resultText(before),
      after: {
        text: resultText(after) + (flaky ? ", flaky" : ""),
        tone: after ? (after.passed ? "good" : "bad") : "quiet",
        output: after ? outputOf(after, reader) : "",
      },
    })),
    lists: listsOf(report),
    tasks: taskRows(tasks, report.currentTasks),
  };
}

function verdictOf(met: boolean | null): Line {
  if (met === null) return { text: "not reviewed", tone: "quiet" };
  return met ? { text: "met", tone: "good" } : { text: "not met", tone: "bad" };
}

function listsOf(report: Report): Evidence["lists"] {
  const original = report.passedOnOriginalYardstick;
  const lists: [string, Tone, (string | false | null)[]][] = [
    ["Not verified", "warn", report.notVerified],
    [
      "Changes to tests",
      "plain",
      [
        original !== null && `With the original tests put back, the checks ${original ? "pass" : "fail"}.`,
        ...report.files.map(({ path, change, isTest }) => isTest && `${path} (${change})`),
      ],
    ],
    ["Approved by the user", "plain", report.approvals],
    [
      "Commits",
      "plain",
      [
        report.commitProblem && `The last commit failed: ${report.commitProblem}`,
        ...report.commits.toReversed().map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
      ],
    ],
    ["Not committed", "plain", uncommittedItems(report, String)],
  ];
  return lists.flatMap(([heading, tone, entries]) => {
    const all = entries.filter((entry) => typeof entry === "string");
    const more = all.length > ITEMS_SHOWN ? [`and ${grouped(all.length - ITEMS_SHOWN)} more`] : [];
    return all.length > 0 ? { heading, tone, items: [...all.slice(0, ITEMS_SHOWN).map(plain), ...more] } : [];
  });
}

/** Every command is shown whole, since confirming a plan lets it run. */
export function taskRows(summary: TaskSummary | null, current: string[]): TaskRow[] {
  return (summary?.tasks ?? []).map(({ title, done, setAside, checks }) => ({
    title: headline(title, 200),
    state: done ? "done" : setAside ? "set aside" : current.includes(title) ? "current" : "open",
    checks: checks.map(plain),
  }));
}
