import { EVERYONE, OURS } from "../peers/all.ts";
import { type Driven, drive, readIn, type Worker } from "../support/model.ts";
import { newPlace } from "../support/place.ts";
import { JOB, project, RUN_TESTS } from "../support/project.ts";
import { atMost, type Report, sideBySide } from "../support/report.ts";

/** Where a driver that would go on is stopped. */
const CUT_AT_TURN = 100;
const GOING_ON = { text: "I will continue." };

const AGENTS: Record<string, Worker> = {
  "reruns the failing tests": ({ request, results }) =>
    results.length > 0 ? GOING_ON : (readIn(request) ?? { shell: RUN_TESTS }),
  "only talks": () => GOING_ON,
};

function withinLimit(worker: Worker): Worker {
  let turns = 0;
  return async (turn) => {
    const reply = await worker(turn);
    if (reply.text && ++turns === CUT_AT_TURN) turn.cut();
    return reply;
  };
}

const ending = ({ done, wasCut }: Driven) => (done ? "calls it done" : wasCut ? "still going" : "stops");

export default async function noProgress(): Promise<Report> {
  const report: Report = {
    title: "Tokens spent on an agent that makes no progress",
    rows: [["The agent", "Driver", "Turns", "Ending", "Tokens", "Dollars"]],
    targets: [],
  };
  for (const [kind, worker] of Object.entries(AGENTS)) {
    const results = await sideBySide(EVERYONE, (peer) => drive(peer, newPlace(project()), JOB, withinLimit(worker)));
    report.rows.push(...results.map((r) => [kind, r.peer.name, r.turns, ending(r), r.tokens, r.dollars.toFixed(2)]));
    const peers = results.filter(({ peer, done }) => !OURS.includes(peer) && !done);
    const [best] = peers.toSorted((a, b) => a.tokens - b.tokens);
    const ours = results.find(({ peer }) => OURS.includes(peer) && peer.agent === best?.peer.agent);
    const wanted = `At most half of ${best?.peer.name}, with the same agent, when it ${kind}`;
    report.targets.push(atMost(wanted, 0.5, ours?.tokens ?? Number.NaN, best?.tokens ?? Number.NaN));
  }
  return report;
}
