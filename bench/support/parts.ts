import type { Peer } from "../peers/peer.ts";
import { type Place, sh } from "./place.ts";

export const PARTS = 12;
export const WORK_MS = 3000;
export const PARTS_JOB = {
  objective: "Write the parts.",
  check: `test $(ls part-* | wc -l) = ${PARTS}`,
  tasks: Array.from({ length: PARTS }, (_, at) => `Write the file part-${at + 1}`),
};

export function requireParts({ name }: Peer, place: Place, done: boolean): void {
  const made = sh(place, "ls | grep -c part- || true");
  if (!done || made !== `${PARTS}`) throw new Error(`${name} did not finish: it made ${made} of ${PARTS} parts.`);
}
