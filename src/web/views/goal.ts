import { amount, limitsOf } from "../../goal/budget.ts";
import { isFinished, type Limit } from "../../goal/status.ts";
import { headline, listed, plain, plural } from "../../goal/text.ts";
import { heldChange, idOfChange } from "../../library/held.ts";
import type { Overview, Watched } from "../../library/overview.ts";
import { type GoalStatus, isGoing } from "../../library/status.ts";
import { SLEEP_REASONS } from "../../views/event-lines.ts";
import { costText, higherLimit, meters, STATUS_TONES, stateText } from "../../views/status-lines.ts";
import type { GoalList, GoalRow, GoalView, Meter } from "../model.ts";

const GOALS_PER_PAGE = 30;
const LIMITS: Limit[] = ["turns", "tokens", "cost", "time"];

export function goalList(goals: Overview, page: number): GoalList {
  const { statuses, total } = goals.list(page * GOALS_PER_PAGE, GOALS_PER_PAGE);
  return { rows: statuses.map(goalRow), total, pages: Math.ceil(total / GOALS_PER_PAGE) };
}

function goalRow(status: GoalStatus): GoalRow {
  const { id, objective, running, detail, dir, createdAt } = status;
  return {
    id,
    title: headline(objective, 160),
    running,
    folder: plain(dir),
    createdAt,
    meters: meters(status),
    state: { text: stateText(status).replaceAll("_", " "), tone: STATUS_TONES[status.status] },
    detail: detail && headline(detail, 400),
  };
}

export function goalView({ goal, timeline }: Watched, status: GoalStatus): GoalView {
  const { action, sleep, question, branch, agent, detail } = status;
  const row = goalRow(status);
  const objective = plain(status.objective).trim();
  const held = status.approval && heldChange(goal);
  const limits = limitsOf(status.budget);
  timeline.sync();
  return {
    ...row,
    detail: held || status.reason === "question" ? null : detail && plain(detail),
    objective: objective === row.title ? null : objective,
    facts: [row.folder, ...(branch ? [`on ${plain(branch)}`] : []), plain(agent)],
    meters: metersOf(status),
    activity: sleep
      ? { text: SLEEP_REASONS[sleep.why], at: sleep.until, ends: true }
      : action && { ...action, ends: false },
    question: question && plain(question),
    approval: held && {
      id: idOfChange(held),
      why: plain(held.why),
      isPlan: held.kind === "plan",
      paths: plain(listed(held.paths, 50)),
    },
    control: isFinished(status.status) ? null : isGoing(status) ? "pause" : "resume",
    limits: LIMITS.map((name) => ({
      name,
      now: limits[name] === null ? "no limit" : amount(name, limits[name]),
      proposed: status.reason === name ? higherLimit(status) : "",
    })),
    lastTurn: timeline.turns.length - 1,
    stamps: timeline.stamps,
  };
}

function metersOf(status: GoalStatus): Meter[] {
  const { turns, tokens, cost, elapsedMs, tasks } = status;
  const used = { turns, tokens: tokens.used, cost, time: elapsedMs };
  const limits = limitsOf(status.budget);
  const spent = LIMITS.map((name): Meter => {
    const [value, limit] = [used[name], limits[name]];
    const absent = name === "cost" && tokens.used !== null ? costText(status) : "not reported";
    const bound = limit === null ? "no limit" : `of ${amount(name, limit)}`;
    return {
      name: name === "cost" && status.costIsEstimate ? "cost (estimate)" : name,
      value: value === null ? "–" : amount(name, value),
      note: value === null && limit === null ? absent : bound,
      share: limit && Math.min(1, (value ?? 0) / limit),
      tone: status.reason === name ? "warn" : "heading",
    };
  });
  if (!tasks?.total) return spent;
  const note = `of ${plural(tasks.total, "task")}`;
  return [{ name: "done", value: String(tasks.done), note, share: tasks.done / tasks.total, tone: "good" }, ...spent];
}
