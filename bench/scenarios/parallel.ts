import { withCommand } from "../peers/goalpost.ts";
import { CLAIM, newPlace, withStandIn } from "../support/place.ts";
import { timed } from "../support/process.ts";
import { PARTS_JOB, WORK_MS } from "../support/project.ts";
import type { Report } from "../support/report.ts";

const TARGET = 3.3;
const AGENT = `part=$(sed -n 's/^Your task .*\\(part-[0-9]*\\).*/\\1/p'); sleep ${WORK_MS / 1000}; echo made > $part; echo '${CLAIM}'`;

async function seconds(parallel: number): Promise<number> {
  const place = withStandIn(newPlace(), AGENT);
  const { result: done, ms } = await timed(() => withCommand.run(place, { ...PARTS_JOB, parallel }));
  if (!done) throw new Error(`The goal was not met with --parallel ${parallel}.`);
  return ms / 1000;
}

export default async function parallel(): Promise<Report> {
  const [one, four] = [await seconds(1), await seconds(4)];
  return {
    title: "`--parallel 4` on 12 tasks of 3 s",
    rows: [
      ["Tasks at once", "Seconds"],
      [1, one.toFixed(1)],
      [4, four.toFixed(1)],
    ],
    targets: [
      { wanted: `At least ${TARGET} times as fast`, seen: `${(one / four).toFixed(2)}×`, met: one / four >= TARGET },
    ],
  };
}
