import { setTimeout as delay } from "node:timers/promises";
import { codexGoal } from "../peers/codex-goal.ts";
import { withCodex } from "../peers/goalpost.ts";
import type { Peer } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { ralphy } from "../peers/ralphy.ts";
import { whileLoop } from "../peers/while-loop.ts";
import { claim, drive, type Worker } from "../support/model.ts";
import { newPlace, sh } from "../support/place.ts";
import { PARTS, PARTS_JOB, WORK_MS } from "../support/project.ts";
import { atMost, type Report } from "../support/report.ts";

const PARALLEL = [withCodex, ralphy, ralphTui];
const SERIAL = [codexGoal, whileLoop];
const FIRST_MISSING = `$(for n in $(seq ${PARTS}); do test -f part-$n || { echo part-$n; break; }; done)`;

/** Does the task that it is given, or else the first that is left, and commits if it is told to. */
const worker: Worker = async (turn) => {
  const { prompt } = turn.request;
  const given = /(?:Your task|## Task|TASK:).*?(part-\d+)/is.exec(prompt)?.[1];
  const [listing] = turn.results;
  if (listing !== undefined)
    return given || listing.includes(`Parts: ${PARTS}`) ? claim(turn, 1) : { text: "Wrote one." };
  await delay(WORK_MS);
  const commit = /commit your changes/i.test(prompt) ? `git add ${given} && git commit -qm Part;` : "";
  return { shell: `echo made > ${given ?? FIRST_MISSING}; ${commit} echo Parts: $(ls part-* | wc -l)` };
};

async function seconds(peer: Peer): Promise<number> {
  const place = newPlace();
  const job = { ...PARTS_JOB, parallel: 4, turns: 2 * PARTS };
  const { done, ms } = await drive(peer, place, job, worker);
  const made = sh(place, "ls | grep -c part- || true");
  if (!done || made !== `${PARTS}`) throw new Error(`${peer.name} did not finish: it made ${made} of ${PARTS} parts.`);
  return ms / 1000;
}

export default async function tasks(): Promise<Report> {
  const times = new Map<Peer, number>();
  for (const peer of [...PARALLEL, ...SERIAL]) times.set(peer, await seconds(peer));
  const best = (peers: Peer[]) => Math.min(...peers.map((peer) => times.get(peer) ?? Number.NaN));
  return {
    title: "Wall time for 12 independent tasks",
    rows: [
      ["Driver", "At once", "Seconds"],
      ...[...times].map(([peer, time]) => [peer.name, PARALLEL.includes(peer) ? 4 : 1, time.toFixed(1)]),
    ],
    targets: [
      atMost("At most half of the best serial peer", 0.5, best([withCodex]), best(SERIAL)),
      atMost("Ahead of the parallel peers", 1, best([withCodex]), best([ralphy, ralphTui])),
    ],
  };
}
