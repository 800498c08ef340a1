import type { Proof } from "../goal/events.ts";
import { readTags } from "../goal/signals.ts";
import { clip, plural } from "../goal/text.ts";
import { commit, commitDue } from "./commit.ts";
import { refuse } from "./prove.ts";
import type { Site } from "./site.ts";

/** The verdict on a claim whose checks have passed, and whose review, if it has one, is in. */
export async function conclude(site: Site): Promise<void> {
  const { proof, review } = site.lane;
  if (!proof) return;
  if (site.spec.reviewer && review && !review.passed) {
    const ids = readTags(review.findings).flatMap(({ name, value }) => (name === "reopen" ? [value] : []));
    const reopened = site.state.tasks?.filter(({ id }) => ids.includes(id));
    return refuse(site, [`The reviewer found:\n${review.findings}`], proof.results, reopened);
  }
  if (proof.doubts.length > 0) return askForApproval(site, proof);

  site.record(...commitDue(site, []));
  await commit(site);
  const evidence = [
    ...(proof.results.length > 0 ? [`${plural(proof.results.length, "check")} passed`] : []),
    ...(site.spec.reviewer ? ["the reviewer found evidence for the goal"] : []),
  ];
  // Under the store's lock: an edit or a new task that came in meanwhile has voided the proof.
  const stillProven = ({ main, requestedTasks } = site.state) => main.proof !== null && requestedTasks.length === 0;
  site.run.setStanding(
    { status: "complete", reason: null, detail: `Proven: ${evidence.join(", and ")}.` },
    stillProven,
  );
}

function askForApproval(site: Site, { doubts, original, tree, yardstickChanges }: Proof): void {
  const reason = site.lane.lastMessage.replace(/^\s*<promise>.*$/gm, "").trim();
  const why = `${doubts.join(" ")}${reason && ` The agent says: ${clip(reason, 600)}`}`;
  // With no file to point at, the cause lies somewhere in the work.
  const from = yardstickChanges.length > 0 ? original : site.lane.reference;
  site.record({ type: "held", hold: { kind: "yardstick", why, from, to: tree, paths: yardstickChanges } });
}
