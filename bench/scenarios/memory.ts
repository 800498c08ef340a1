import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withCommand } from "../peers/goalpost.ts";
import { type Peer, provide } from "../peers/peer.ts";
import { ralphTui } from "../peers/ralph-tui.ts";
import { ralphy } from "../peers/ralphy.ts";
import { whileLoop } from "../peers/while-loop.ts";
import { CLAIM, newPlace, withStandIn } from "../support/place.ts";
import type { Report } from "../support/report.ts";

const TARGET_MB = 110;
const PATIENCE_MS = 30_000;
const EVENT = JSON.stringify({ type: "item.completed", item: { type: "agent_message", text: "word ".repeat(200) } });

const NOTHING = "true";
const LINES = `yes '${EVENT}' | head -c 200000000`;
const ONE_LINE = "head -c 200000000 /dev/zero | tr '\\0' x";

/** The peak resident size of the largest process, by GNU time. Null if the peer did not get through. */
async function peakMb(peer: Peer, flood: string): Promise<number | null> {
  const place = withStandIn(provide(newPlace(), peer.program), `${flood}; touch done; echo; echo '${CLAIM}'`);
  const record = join(place.home, "peak");
  place.wrapper = ["/usr/bin/time", "--quiet", "--format=%M", `--output=${record}`];
  const job = { objective: "Make the file done", check: "test -f done", turns: 1 };
  const done = await peer.run(place, { ...job, signal: AbortSignal.timeout(PATIENCE_MS) });
  return done ? (Number(readFileSync(record, "utf8")) * 1024) / 1e6 : null;
}

export default async function memory(): Promise<Report> {
  if (!existsSync("/usr/bin/time")) throw new Error("It needs GNU time, as /usr/bin/time.");
  const peaks = new Map<Peer, (number | null)[]>();
  for (const peer of [withCommand, whileLoop, ralphy, ralphTui])
    peaks.set(peer, [await peakMb(peer, NOTHING), await peakMb(peer, LINES), await peakMb(peer, ONE_LINE)]);
  const ours = Math.max(...(peaks.get(withCommand) ?? []).map((mb) => mb ?? Number.POSITIVE_INFINITY));
  return {
    title: "Peak memory under 200 MB of agent output",
    rows: [
      ["Driver", "No output, MB", "Lines of 1 KB, MB", "One line, MB"],
      ...[...peaks].map(([{ name }, figures]) => [
        name,
        ...figures.map((mb) => mb ?? `not done in ${PATIENCE_MS / 1000} s`),
      ]),
    ],
    targets: [{ wanted: `At most ${TARGET_MB} MB`, seen: `${Math.round(ours)} MB`, met: ours <= TARGET_MB }],
  };
}
