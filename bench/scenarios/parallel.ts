import { withCommand } from "../peers/goalpost.ts";
import { type Peer, provide } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { ralphy } from "../peers/ralphy.ts";
import { PARTS_JOB, requireParts, WORK_MS } from "../support/parts.ts";
import { CLAIM, newPlace, withStandIn } from "../support/place.ts";
import { timed } from "../support/process.ts";
import { atMost, type Report } from "../support/report.ts";

const TARGET = 3.3;

/** Reads its task from its arguments or its input, and commits if it is told to. */
const AGENT = `case "$*" in *part-*) prompt=$* ;; *) prompt=$(cat) ;; esac
part=$(echo "$prompt" | grep -iE 'your task|^task:' | grep -o 'part-[0-9]*')
sleep ${WORK_MS / 1000}
echo made > $part
case $prompt in *'Commit your changes'*) git add $part && git commit -qm Part ;; esac
echo '${CLAIM}'`;

async function seconds(peer: Peer, parallel: number): Promise<number> {
  const place = withStandIn(provide(newPlace(), peer.program), AGENT);
  const { result: done, ms } = await timed(() => peer.run(place, { ...PARTS_JOB, parallel }));
  requireParts(peer, place, done);
  return ms / 1000;
}

export default async function parallel(): Promise<Report> {
  const [one, four] = [await seconds(withCommand, 1), await seconds(withCommand, 4)];
  const [first, second] = [await seconds(ralphy, 4), await seconds(ralphTui, 4)];
  return {
    title: "Wall time for 12 independent tasks, with a stand-in agent",
    rows: [
      ["Driver", "At once", "Seconds"],
      [withCommand.name, 1, one.toFixed(1)],
      [withCommand.name, 4, four.toFixed(1)],
      [ralphy.name, 4, first.toFixed(1)],
      [ralphTui.name, 4, second.toFixed(1)],
    ],
    targets: [
      {
        wanted: `At least ${TARGET} times as fast as one at once`,
        seen: `${(one / four).toFixed(2)}×`,
        met: one / four >= TARGET,
      },
      atMost("Ahead of the parallel peers", 1, four, Math.min(first, second)),
    ],
  };
}
