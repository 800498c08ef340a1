import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { AGEING_MS, newPlace, writeFiles } from "../support/place.ts";
import { timed } from "../support/process.ts";
import { atMost, inRounds, median, type Report } from "../support/report.ts";

const FILES = 50_000;
const ROUNDS = 11;

const pathOf = (at: number) => `src/${at % 50}/${at % 2500}/${at}.js`;

export default async function snapshot(): Promise<Report> {
  const files = Array.from({ length: FILES }, (_, at) => [pathOf(at), `export default ${at};\n`]);
  const { dir, home, env } = newPlace(Object.fromEntries(files));
  const gitStatus = () => execFileSync("git", ["status", "--porcelain"], { cwd: dir, env });
  await delay(AGEING_MS);
  gitStatus();

  const workspace = await openWorkspace({ dir, env, stateDir: join(home, "state") });
  const first = await timed(() => workspace.snapshot());
  let edits = 0;
  const results = await inRounds(ROUNDS, [gitStatus, () => workspace.snapshot()], (look) => {
    writeFiles(dir, { [pathOf(edits++)]: "export default null;\n" });
    return timed<unknown>(look);
  });
  await workspace.close();
  const [git = 0, ours = 0] = results.map((runs) => median(runs.map(({ ms }) => ms)));
  return {
    title: "A snapshot of 50,000 files",
    rows: [
      ["Step", "ms"],
      ["`git status`, after an edit", git],
      ["A snapshot, after an edit", ours],
      ["A goal's first snapshot", first.ms],
    ],
    targets: [atMost("At most twice `git status`", 2, ours, git)],
  };
}
