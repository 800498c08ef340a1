import { duration } from "../goal/duration.ts";
import type { CheckResult } from "../goal/records.ts";
import { grouped, headline, listed, plain, plural } from "../goal/text.ts";
import type { Report } from "../library/report.ts";
import type { Spending } from "../library/status.ts";
import { costText, stateText } from "./status-lines.ts";

const ITEMS_SHOWN = 100;

/** The report as Markdown, fit for a pull request. It shows no hidden check's command or output. */
export function reportMarkdown(report: Report): string {
  const { criteria, review, files } = report;
  const state = stateText(report);
  const tests = files.filter(({ isTest }) => isTest);
  const fileItem = ({ path, change }: Report["files"][number]) => `${code(path)} (${change})`;
  const verdictOf = (met: boolean | null) => (met === null ? "not reviewed" : met ? "met" : "**not met**");
  const original = report.passedOnOriginalYardstick;

  const sections = {
    Criteria: [
      table(
        ["Criterion", "Verdict", "Evidence"],
        criteria.map(({ text, met, evidence }) => [
          escaped(text),
          verdictOf(isMet(met, review)),
          escaped(evidence ?? ""),
        ]),
      ),
      review && `Reviewed by ${escaped(review.agent)}, in a fresh context: ${review.passed ? "passed" : "failed"}.`,
      review?.findings && criteria.every(({ evidence }) => !evidence) && `> ${escaped(review.findings)}`,
    ],
    Checks: [
      table(
        ["Check", "Before", "After"],
        report.checks.map(({ name, before, after, flaky }) => [
          code(name),
          resultText(before),
          resultText(after) + (flaky ? ", flaky" : ""),
        ]),
      ),
    ],
    Tasks: [report.tasks && `${report.tasks.done} of ${report.tasks.total} done.`],
    "Files changed": [list(files.map(fileItem)) || "None."],
    "Changes to tests": [
      list(tests.map(fileItem)) || "None.",
      original !== null && `With the original tests put back, the checks ${original ? "pass" : "fail"}.`,
    ],
    "Approved by the user": [list(report.approvals.map(escaped))],
    Commits: [
      list(report.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${escaped(subject)}`)),
      report.commitProblem && `The last commit failed: ${escaped(report.commitProblem)}`,
    ],
    "Not committed": [list(uncommittedItems(report, code))],
    Spend: [
      `${plural(report.turns, "turn")} in ${duration(report.elapsedMs)}.`,
      report.tokens.used === null
        ? "The agent reported no usage."
        : table(
            ["", "Tokens", "Input", "Cached", "Output", "Cost"],
            Object.entries({ ...report.spend, total: report }).map(spendRow),
          ),
    ],
    "Not verified": [
      list(report.notVerified.map(escaped)) || "Nothing beyond what the checks and the reviewer cannot see.",
    ],
  };

  const body = Object.entries(sections).flatMap(([heading, parts]) =>
    parts.some(Boolean) ? [`## ${heading}`, ...parts] : [],
  );
  const summary = `Goal ${code(report.id)} is **${state}**. ${escaped(report.detail ?? "")}`.trim();
  return `${[`# ${escaped(headline(report.objective, 160))}`, summary, ...body].filter(Boolean).join("\n\n")}\n`;
}

/** A review that passed covers the criteria that it did not speak to. Null where nothing does. */
export function isMet(met: boolean | null, review: Report["review"]): boolean | null {
  return met ?? (review?.passed || null);
}

export function uncommittedItems(
  { uncommitted, unmergedBranches, userWorkChanged }: Report,
  quoted: (name: string) => string,
): string[] {
  return [
    ...userWorkChanged.map(
      ({ snapshot, paths }) =>
        `${quoted(`goal restore ${snapshot}`)} brings back the user's version of ${listed(paths.map(quoted))}`,
    ),
    ...uncommitted.shared.map((path) => `${quoted(path)} was changed by both the user and the agent`),
    ...uncommitted.user.map((path) => `${quoted(path)} is the user's`),
    ...uncommitted.agent.map((path) => `${quoted(path)} is the agent's`),
    ...unmergedBranches.map((branch) => `The branch ${quoted(branch)} holds unmerged work`),
  ];
}

export function resultText(result: CheckResult | null): string {
  if (!result) return "not run";
  const { passed, timedOut, tests } = result;
  const counts = tests ? ` (${tests.passed} of ${tests.passed + tests.failed} tests)` : "";
  return `${passed ? "✓ passed" : timedOut ? "✗ timed out" : "✗ failed"}${counts}`;
}

function spendRow([spender, spending]: [string, Spending]): string[] {
  const { used, input, cached, output } = spending.tokens;
  return [spender, ...[used, input, cached, output].map((count) => grouped(count ?? 0)), costText(spending)];
}

function table(headings: string[], rows: string[][]): string {
  const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 ? [headings, headings.map(() => "---"), ...rows].map(row).join("\n") : "";
}

function list(items: string[]): string {
  const more = items.length > ITEMS_SHOWN ? [`and ${grouped(items.length - ITEMS_SHOWN)} more`] : [];
  return [...items.slice(0, ITEMS_SHOWN), ...more].map((item) => `- ${item}`).join("\n");
}

/** On one line, and with no markup, link, image or mention of its own. */
function escaped(text: string): string {
  const inert = plain(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>~&]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&");
  return inert.replace(/(?<!\w)@(?=\w)/g, "@\u200b");
}

function code(text: string): string {
  const line = plain(text).replace(/\s+/g, " ");
  const fence = "`".repeat(Math.max(0, ...[...line.matchAll(/`+/g)].map(([run]) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}
