import type { Review } from "../goal/events.ts";
import type { CheckResult } from "../goal/records.ts";
import type { GoalState } from "../goal/state.ts";
import { headline, listed, plural } from "../goal/text.ts";
import { yardstickMatcher } from "../verify/yardstick/index.ts";
import type { Context } from "./context.ts";
import { workBetween } from "./diff.ts";
import { type GoalStatus, statusOf } from "./status.ts";
import { guardHiddenChecks } from "./watch.ts";

/** What happened, what shows it, and what nothing shows. */
export type Report = Omit<GoalStatus, "checks"> & {
  /** The objective, then each acceptance line. `met` is null where no reviewer spoke to it. */
  criteria: Review["criteria"];
  review: Pick<Review, "agent" | "passed" | "findings"> | null;
  checks: {
    name: string;
    passed: boolean | null;
    flaky: boolean;
    before: CheckResult | null;
    after: CheckResult | null;
  }[];
  files: { path: string; change: "added" | "changed" | "deleted"; isTest: boolean }[];
  /** Null when the yardstick did not change, or the claim was not reached. */
  passedOnOriginalYardstick: boolean | null;
  approvals: string[];
  commits: { id: string; subject: string }[];
  /** `shared` files hold edits by both the agent and the user. */
  uncommitted: { agent: string[]; user: string[]; shared: string[] };
  unmergedBranches: string[];
  notVerified: string[];
};

export async function report(context: Context): Promise<Report> {
  const { ledger } = context;
  guardHiddenChecks(context);
  const status = statusOf(ledger);
  const { state } = ledger;
  const { spec, main } = state;
  const { proof, review } = main;
  // The files may have moved on since the goal was proven.
  const tree = status.status === "complete" && proof ? proof.tree : main.tree;
  const changes = await workBetween(context, main.base, tree);
  const isTest = yardstickMatcher({ checks: spec.checks, globs: spec.yardstick });
  // Only the proof knows of a file that judges in part, such as a manifest or Rust source.
  const judging = new Set(proof?.yardstickChanges);
  const results = status.status === "complete" && proof ? proof.results : [...main.results, ...main.finalResults];
  const checked = ledger.events({ types: ["check_finished"] });
  const flaky = new Set(checked.filter(({ result }) => result.flaky).map(({ result }) => result.name));
  const named = (list: CheckResult[], name: string) => list.find((result) => result.name === name) ?? null;
  const [users, changed] = [new Set(main.userPaths), new Set(changes.map(({ path }) => path))];
  const pending = main.pending.filter((path) => changed.has(path));
  const shared = new Set(pending.filter((path) => users.has(path)));
  const current = review?.tree === tree ? review : null;

  return {
    ...status,
    criteria:
      current?.criteria ??
      [headline(spec.objective, 200), ...spec.acceptance].map((text) => ({ text, met: null, evidence: null })),
    review: current && { agent: current.agent, passed: current.passed, findings: current.findings },
    checks: [...new Set([...spec.checks, ...results].map(({ name }) => name))].map((name) => {
      const after = named(results, name);
      return { name, passed: after?.passed ?? null, flaky: flaky.has(name), before: named(main.baseline, name), after };
    }),
    files: changes.map(({ path, before, after }) => ({
      path,
      change: before === null ? "added" : after === null ? "deleted" : "changed",
      isTest: isTest(path) || judging.has(path),
    })),
    passedOnOriginalYardstick: proof?.onOriginal?.every(({ passed }) => passed) ?? null,
    approvals: main.approvals,
    commits: ledger
      .events({ types: ["committed"] })
      .flatMap(({ id, subject, lane }) => (id && !lane ? { id, subject } : [])),
    uncommitted: {
      agent: pending.filter((path) => !shared.has(path)),
      user: main.userPaths.filter((path) => !shared.has(path)),
      shared: [...shared],
    },
    unmergedBranches: state.lanes.flatMap(({ stage, branch }) => (stage !== "merged" && branch) || []),
    notVerified: gaps(state, results, current, [...flaky]),
  };
}

function gaps(
  { spec, main, standing, tasks }: GoalState,
  results: CheckResult[],
  review: Review | null,
  flaky: string[],
) {
  const names = (list: { name: string }[]) => listed(list.map(({ name }) => name));
  const unrun = spec.checks.filter(({ name }) => !results.some((result) => result.name === name));
  const uncounted = results.filter(
    ({ name, tests }) => !tests || !main.floor.some((start) => start.name === name && start.tests),
  );
  const alwaysGreen = main.baseline.length > 0 && main.baseline.every(({ passed }) => passed);
  const silent = review?.criteria.filter(({ met }) => met === null) ?? [];
  const unchecked = tasks?.filter(({ done, checks }) => done && checks.length === 0) ?? [];
  const askFirst = spec.pauseOn.flatMap((condition) => (condition.kind === "ask-first" ? condition.sentence : []));
  return [
    standing.status !== "complete" && "The goal is not proven.",
    results.length === 0 &&
      spec.checks.length === 0 &&
      "No check was run: the goal has none, so the reviewer alone decides.",
    unrun.length > 0 && `These checks have not run: ${names(unrun)}.`,
    alwaysGreen && "The checks passed before any work was done, so they do not show that the goal is met.",
    uncounted.length > 0 && `Tests were not counted against the start for: ${names(uncounted)}. The exit code decided.`,
    flaky.length > 0 && `These checks both failed and passed on the same files: ${listed(flaky)}.`,
    !spec.reviewer && "There was no reviewer. Nothing but the checks speaks for the objective or an acceptance line.",
    spec.reviewer && !review && "The work as it stands has not been reviewed.",
    silent.length > 0 && `The reviewer gave no evidence of its own for: ${listed(silent.map(({ text }) => text))}`,
    spec.allowTestChanges && "Changes to tests were allowed, so the original tests were not run.",
    unchecked.length > 0 && `No check of its own was run for ${plural(unchecked.length, "task")}.`,
    askFirst.length > 0 && `The agent was told to ask first, which nothing enforces: ${listed(askFirst)}`,
  ].filter((gap) => typeof gap === "string");
}
