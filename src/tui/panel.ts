import { type Component, type Terminal, visibleWidth } from "@earendil-works/pi-tui";
import type { Status } from "../goal/status.ts";
import { headline, listed, oneLine } from "../goal/text.ts";
import { type GoalStatus, isGoing } from "../library/status.ts";
import type { Line } from "../views/line.ts";
import { activityText, checkLines, type Gauge, gauges, STATUS_TONES, stateText } from "../views/status-lines.ts";
import { accent, fitted, hints, paint } from "./paint.ts";
import { wrapped } from "./scroll.ts";
import { nextInputs } from "./wording.ts";

const BAR_CELLS = 8;
const NEARLY_SPENT = 0.8;
const GAP = 3;
/** More than any part of the panel has room for. */
const LONGEST_TEXT = 2000;
/** The columns that the frame and its padding take. */
const FRAME = 4;
const MARKS: Record<Status, string> = {
  active: "●",
  complete: "✓",
  blocked: "▲",
  budget_limited: "■",
  usage_limited: "○",
  paused: "■",
  unmet: "✗",
};

/** Where the goal stands, at a glance. */
export class Panel implements Component {
  readonly #terminal: Terminal;
  #status: GoalStatus | null = null;
  #activity: string | null = null;
  #drawn: { size: string; rows: string[] } | null = null;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Returns whether anything changed. */
  show(status: GoalStatus, now: number): boolean {
    const activity = activityText(status, now);
    if (activity === this.#activity && JSON.stringify(status) === JSON.stringify(this.#status)) return false;
    [this.#status, this.#activity, this.#drawn] = [status, activity, null];
    return true;
  }

  invalidate(): void {
    this.#drawn = null;
  }

  render(width: number): string[] {
    const { rows: height } = this.#terminal;
    const size = `${width}x${height}`;
    if (this.#drawn?.size !== size) this.#drawn = { size, rows: this.#draw(width, Math.ceil(height / 12)) };
    return this.#drawn.rows;
  }

  /** No part whose length the goal decides takes more than `most` rows. */
  #draw(width: number, most: number): string[] {
    const status = this.#status;
    if (!status) return framed(paint("heading", "Goalpost"), "", ["This folder has no goal yet."], width);
    const inner = width - FRAME;
    const paragraph = (tone: Line["tone"], text: string | null | false) =>
      text ? clipped(wrapped({ tone, text: oneLine(text.slice(0, LONGEST_TEXT)) }, inner), most, inner) : [];
    const isWorking = isGoing(status);
    const tone = STATUS_TONES[status.status];
    const state = `${MARKS[status.status]} ${stateText(status)}`;
    const title = [
      tone === "heading" ? accent(paint(tone, state)) : paint("heading", paint(tone, state)),
      status.turns > 0 && `turn ${status.turns}`,
      headline(status.agent, 24),
    ];
    const { question, reason, currentTasks, detail, commitProblem } = status;
    const body = [
      ...paragraph(
        "heading",
        status.objective
          .replace(/^\s*#+/, "")
          .trim()
          .split(/\n\s*\n/, 1)[0] ?? "",
      ),
      ...gaugeRows(gauges(status), inner),
      ...checkRows(status, inner, most + 1),
      ...paragraph("plain", currentTasks.length > 0 && `Task: ${listed(currentTasks, 4)}`),
      ...paragraph(tone === "heading" ? "plain" : tone, detail),
      ...paragraph("warn", question !== null && reason !== "question" && `The agent asks: ${question}`),
      ...paragraph("bad", commitProblem && `The last commit failed: ${commitProblem}`),
      // The row stays between actions, so that the panel does not jump.
      ...(isWorking || this.#activity ? [activityRow(this.#activity ?? "", inner)] : []),
      ...(isWorking ? [] : columns(hints(nextInputs(status)), inner)),
    ];
    return framed(title.filter(Boolean).join(paint("quiet", " · ")), status.id, body, width);
  }
}

/** The long token gauge takes a row of its own where that saves rows. */
function gaugeRows(all: Gauge[], width: number): string[] {
  const grid = (some: Gauge[]) => columns(some.map(gaugeCell), width);
  const together = grid(all);
  const apart = [...grid(all.filter(({ of }) => of !== "tokens")), ...grid(all.filter(({ of }) => of === "tokens"))];
  return apart.length < together.length ? apart : together;
}

function gaugeCell({ of, text, share }: Gauge): string {
  if (share === null) return `${paint("quiet", "no limit".padEnd(BAR_CELLS))} ${text}`;
  const cells = share >= 1 ? BAR_CELLS : Math.min(BAR_CELLS - 1, Math.ceil(share * BAR_CELLS - 0.1));
  const full = "━".repeat(cells);
  const used = of === "tasks" ? paint("good", full) : share < NEARLY_SPENT ? accent(full) : paint("warn", full);
  return `${used}${paint("quiet", "┄".repeat(BAR_CELLS - cells))} ${text}`;
}

/** When not all fit, the failing ones go first. */
function checkRows(status: GoalStatus, width: number, most: number): string[] {
  const cell = ({ tone, text }: Line) => paint(tone, keepingEnd(text.trim(), ": ", width));
  const checks = checkLines(status);
  const rows = columns(checks.map(cell), width);
  if (rows.length <= most) return rows;
  const shown = checks.toSorted((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad")).slice(0, most - 1);
  return [...shown.map(cell), ...hints([["/goal", `shows all ${checks.length} checks`]])];
}

function activityRow(activity: string, width: number): string {
  return `${accent("▸")} ${keepingEnd(oneLine(activity), " (", width - 2)}`;
}

/** Shortens what comes before the last `separator`, since an age or a count follows it. */
function keepingEnd(text: string, separator: string, width: number): string {
  const at = text.lastIndexOf(separator);
  const end = at < 0 || text.length - at > width / 2 ? "" : text.slice(at);
  return fitted(text.slice(0, text.length - end.length), width - visibleWidth(end)) + end;
}

/** As many aligned columns as fit. */
function columns(cells: string[], width: number): string[] {
  const sizes = cells.map(visibleWidth);
  for (let count = Math.min(cells.length, 5); count > 1; count--) {
    const widths = Array.from({ length: count }, (_, column) =>
      Math.max(...sizes.filter((_, index) => index % count === column)),
    );
    if (widths.reduce((sum, size) => sum + size + GAP, -GAP) > width) continue;
    const spaced = cells.map((cell, index) => padded(cell, (widths[index % count] ?? 0) + GAP));
    return Array.from({ length: Math.ceil(cells.length / count) }, (_, row) =>
      spaced
        .slice(row * count, (row + 1) * count)
        .join("")
        .trimEnd(),
    );
  }
  return cells;
}

function framed(title: string, label: string, body: string[], width: number): string[] {
  const edge = (text: string) => paint("quiet", text);
  const rule = (length: number) => "─".repeat(Math.max(0, length));
  const left = fitted(title, width - 6);
  const room = width - visibleWidth(left) - 6;
  const right = label && room > label.length + 3 ? ` ${label} ` : "";
  return [
    `${edge("╭─")} ${left} ${edge(`${rule(room - right.length)}${right}─╮`)}`,
    ...body.map((row) => `${edge("│")} ${padded(fitted(row, width - FRAME), width - FRAME)} ${edge("│")}`),
    edge(`╰${rule(width - 2)}╯`),
  ];
}

function clipped(rows: string[], most: number, width: number): string[] {
  return rows.slice(0, most).map((row, index) => (index === most - 1 && rows[most] ? fitted(`${row} …`, width) : row));
}

function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - visibleWidth(text)));
}
