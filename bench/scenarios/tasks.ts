import { setTimeout as delay } from "node:timers/promises";
import { codexGoal } from "../peers/codex-goal.ts";
import { withCodex } from "../peers/goalpost.ts";
import type { Peer } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { claim, drive, type Worker } from "../support/model.ts";
import { PARTS, PARTS_JOB, requireParts, WORK_MS } from "../support/parts.ts";
import { newPlace } from "../support/place.ts";
import { atMost, type Report } from "../support/report.ts";

const PARALLEL = [withCodex, ralphTui];
/** The quickest of the serial peers, since it keeps one process and one context. */
const SERIAL = [codexGoal];
const FIRST_MISSING = `$(for n in $(seq ${PARTS}); do test -f part-$n || { echo part-$n; break; }; done)`;

/** Does the task that it is given, or else the first that is left. */
const worker: Worker = async (turn) => {
  const { prompt } = turn.request;
  const given = /Your task.*?(part-\d+)/is.exec(prompt)?.[1];
  const [listing] = turn.results;
  if (listing !== undefined)
    return given || listing.includes(`Parts: ${PARTS}`) ? claim(turn, 1) : { text: "Wrote one." };
  await delay(WORK_MS);
  return { shell: `echo made > ${given ?? FIRST_MISSING}; echo Parts: $(ls part-* | wc -l)` };
};

async function seconds(peer: Peer): Promise<number> {
  const place = newPlace();
  const job = { ...PARTS_JOB, parallel: 4, turns: 2 * PARTS };
  const { done, ms } = await drive(peer, place, job, worker);
  requireParts(peer, place, done);
  return ms / 1000;
}

export default async function tasks(): Promise<Report> {
  const times = new Map<Peer, number>();
  for (const peer of [...PARALLEL, ...SERIAL]) times.set(peer, await seconds(peer));
  const best = (peers: Peer[]) => Math.min(...peers.map((peer) => times.get(peer) ?? Number.NaN));
  return {
    title: "Wall time for 12 independent tasks, with Codex",
    rows: [
      ["Driver", "At once", "Seconds"],
      ...[...times].map(([peer, time]) => [peer.name, PARALLEL.includes(peer) ? 4 : 1, time.toFixed(1)]),
    ],
    targets: [
      atMost("At most half of Codex's `/goal`", 0.5, best([withCodex]), best(SERIAL)),
      atMost("Ahead of ralph-tui", 1, best([withCodex]), best([ralphTui])),
    ],
    notes: ["ralphy-cli cannot run Codex in parallel: it needs the agent to commit, in a sandbox that forbids that."],
  };
}
