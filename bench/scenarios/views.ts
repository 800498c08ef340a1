import { findProgram } from "../../src/process/program.ts";
import { makeLongGoal } from "../long-goal.ts";
import { LAUNCHER } from "../support/build.ts";
import { measurePage } from "../support/page.ts";
import { newPlace, sh } from "../support/place.ts";
import type { Report } from "../support/report.ts";
import { measureTerminalView } from "../support/terminal-view.ts";

const percent = (value: number) => `${value.toFixed(1)}%`;

export default async function views(): Promise<Report> {
  const place = newPlace();
  const { dir, env } = place;
  // Commits would only slow the making of the goal.
  sh(place, "rm -rf .git");
  const id = await makeLongGoal(dir, env);
  const view = await measureTerminalView(LAUNCHER, env, dir);
  const rows = [
    [
      "View",
      "Opens, ms",
      "CPU to open, ms",
      "An event shows, ms",
      "At worst, ms",
      "CPU when stopped",
      "CPU when the agent is silent",
    ],
    [
      "Terminal",
      view.openMs,
      view.openCpuMs,
      view.eventMedianMs,
      view.eventWorstMs,
      percent(view.idleCpuPercent),
      percent(view.tickingCpuPercent),
    ],
  ];
  const report = { title: "The terminal view and the page, on 2,000 turns", rows, targets: [] };
  if (!findProgram("chromium", process.env))
    return { ...report, notes: ["The page was not measured: it needs `chromium`."] };

  const { openMs, openCpuMs, eventMs, idlePercent, silentPercent } = await measurePage(LAUNCHER, env, id);
  rows.push(
    [
      "Page",
      openMs,
      openCpuMs.browser,
      eventMs.median,
      eventMs.worst,
      percent(idlePercent.browser),
      percent(silentPercent.browser),
    ],
    ["Its server", "", openCpuMs.server, "", "", percent(idlePercent.server), percent(silentPercent.server)],
  );
  return report;
}
