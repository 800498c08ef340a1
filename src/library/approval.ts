import { isDeepStrictEqual } from "node:util";
import { InputError, messageOf } from "../goal/errors.ts";
import { ACTIVE, type Hold, type NewEvent } from "../goal/events.ts";
import { hostOf } from "../goal/spec.ts";
import { heldLane } from "../goal/state.ts";
import type { Standing } from "../goal/status.ts";
import { listed } from "../goal/text.ts";
import { drive } from "../loop/drive.ts";
import { edited, overwritten, takenFrom, write } from "../loop/files.ts";
import { planConfirmed } from "../loop/planning.ts";
import { honestResults } from "../loop/prove.ts";
import { Site } from "../loop/site.ts";
import { noticeUserEdits } from "../loop/user-edits.ts";
import { runnerFingerprint } from "../verify/yardstick/index.ts";
import type { Context } from "./context.ts";
import { control, requireUnfinished, requireUser } from "./guards.ts";
import { holdingSite, WORKER_STEPS } from "./holding.ts";
import type { Custom } from "./options.ts";
import { type RunOptions, resume, run } from "./running.ts";
import { type GoalStatus, statusOf } from "./status.ts";

export interface AnswerOptions extends RunOptions, Custom {
  /** @internal The change that the user saw, or null for none. The answer is refused if another waits in its place. */
  shown?: Hold | null;
}

export async function approve(context: Context, options: AnswerOptions): Promise<GoalStatus> {
  requireHold(context, "approve");
  const goesOn = options.detach && !statusOf(context.ledger).hosted;
  await holdingSite(context, { ...options, handsBack: WORKER_STEPS }, async (main) => {
    await atHold(context, main, "approve", options, async (site, { kind, to, paths }) => {
      const { lane, workspace } = site;
      // Only what was shown joins the yardstick.
      const shown = kind === "yardstick" && paths.length > 0;
      const reference = shown ? await workspace.compose(lane.reference, takenFrom(to, paths)) : lane.reference;
      return [
        { type: "approved", reference, runners: runnerFingerprint(lane) },
        ...(kind === "plan" ? [planConfirmed(site.state)] : []),
        ACTIVE,
      ];
    });
    if (!goesOn) await verifyOnly(main, waiting(context, "Approved."));
  });
  return goesOn ? run(context, options) : statusOf(context.ledger);
}

export async function reject(context: Context, reason: string | undefined, options: AnswerOptions): Promise<void> {
  requireHold(context, "reject");
  const why = reason?.trim() || null;
  await holdingSite(context, options, (main) =>
    atHold(context, main, "reject", options, async (site, { kind, from, paths, why: what }) => {
      const { tree, proof } = site.lane;
      const back = kind === "plan" ? [] : paths;
      const { events } = await edited(site, tree, takenFrom(from, back), true);
      const subject = kind === "plan" ? "your plan. Revise it." : `this: ${what}`;
      const tell = [
        `The user rejected ${subject}`,
        back.length > 0 && `Goalpost put back ${listed(back)}. Find another way.`,
        why && `The user says: ${why}`,
      ];
      return [
        { type: "rejected", why },
        ...events,
        ...(proof && kind === "yardstick" ? honestResults(site, proof) : []),
        {
          type: "note",
          text: back.length > 0 ? overwritten("Put back", tree, back) : null,
          tell: tell.filter(Boolean).join("\n"),
        },
        { type: "status", ...waiting(context, "Rejected.") },
      ];
    }),
  );
  if (!options.detach) return;
  await resume(context, { detach: true }).catch((cause) => {
    throw new InputError(`Rejected, but the goal cannot go on from here: ${messageOf(cause)}`);
  });
}

/** Takes the loop as far as it goes without a worker, and then leaves the goal as `otherwise` says. */
export async function verifyOnly(site: Site, otherwise: Standing): Promise<void> {
  try {
    await drive(site);
  } finally {
    site.run.setStanding(otherwise);
  }
}

/** A hosted goal goes on when its agent next stops; any other waits for `resume`. */
function waiting({ ledger }: Context, detail: string): Standing {
  return { status: hostOf(ledger.state.spec) ? "active" : "paused", reason: null, detail };
}

function requireHold(context: Context, verb: string) {
  requireUser(context, verb);
  const state = context.ledger.sync();
  requireUnfinished(state);
  const lane = heldLane(state);
  if (!lane?.hold) throw new InputError(`There is nothing to ${verb}: goal ${state.id} is ${state.standing.status}.`);
  return { lane, hold: lane.hold };
}

/** The change may be held in a parallel task's worktree. */
async function atHold(
  context: Context,
  main: Site,
  verb: string,
  { shown }: AnswerOptions,
  answer: (site: Site, hold: Hold) => Promise<NewEvent[]>,
) {
  const { lane, hold } = requireHold(context, verb);
  if (shown !== undefined && !isDeepStrictEqual(shown, hold))
    throw new InputError(`Another change waits now. Look at it before you ${verb}.`);
  const site = lane.id === undefined ? main : await Site.open(main.run, lane);
  try {
    if (site !== main) await noticeUserEdits(site);
    const events = await answer(site, hold);
    control(context, verb, () => site.stamped(events));
    await write(site);
  } finally {
    if (site !== main) await site.close();
  }
}
