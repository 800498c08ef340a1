import claude, { subscriber } from "../../test/agents/programs/claude.ts";
import { EVERYONE, OURS } from "../peers/all.ts";
import type { Peer } from "../peers/peer.ts";
import { drive, usageLimit } from "../support/model.ts";
import { newPlace } from "../support/place.ts";
import { JOB, project } from "../support/project.ts";
import type { Report } from "../support/report.ts";

const OUTAGE_MS = 30_000;
const WATCHED_MS = 15_000;
const TARGET_MS = 5000;

async function measure(peer: Peer) {
  let resetsAt = 0;
  let refused = 0;
  let afterMs = null as number | null;
  // Claude Code is told the time of a reset only on a subscription.
  const agent = peer.agent === claude ? subscriber : peer.agent;
  const { wasCut } = await drive({ ...peer, agent }, newPlace(project()), JOB, ({ request, cut }) => {
    if (resetsAt === 0) {
      // Providers give it in whole seconds.
      resetsAt = Math.ceil((Date.now() + OUTAGE_MS) / 1000) * 1000;
      setTimeout(cut, resetsAt + WATCHED_MS - Date.now()).unref();
    }
    if (Date.now() < resetsAt) {
      refused++;
      return usageLimit(request, resetsAt);
    }
    afterMs = Date.now() - resetsAt;
    cut();
    return { hang: true };
  });
  const never = wasCut ? `none in ${WATCHED_MS / 1000} s` : "none: it has exited";
  return { peer, afterMs, row: [peer.name, refused, afterMs === null ? never : `${(afterMs / 1000).toFixed(1)} s`] };
}

export default async function quota(): Promise<Report> {
  const results = await Promise.all(EVERYONE.map(measure));
  const ours = results.filter(({ peer }) => OURS.includes(peer));
  const worst = Math.max(...ours.map(({ afterMs }) => afterMs ?? Number.POSITIVE_INFINITY));
  return {
    title: "Time from a quota reset to the next request",
    rows: [["Driver", "Requests refused", "Next request"], ...results.map(({ row }) => row)],
    targets: [{ wanted: "Under 5 s", seen: `${(worst / 1000).toFixed(1)} s`, met: worst < TARGET_MS }],
  };
}
