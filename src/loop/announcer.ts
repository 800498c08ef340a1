import { messageOf } from "../goal/errors.ts";
import type { Notice } from "../goal/records.ts";
import { clip, headline } from "../goal/text.ts";
import { callOf } from "../notify/calls.ts";
import { notify } from "../notify/notify.ts";
import { storedTargets } from "../store/notify-targets.ts";
import { concealer } from "../store/secrets.ts";
import type { Run } from "./run.ts";

const OPENINGS: Record<Notice["event"], string> = {
  complete: "The goal is complete.",
  blocked: "The goal needs you.",
  budget_limited: "The goal is out of budget.",
  usage_limited: "The provider's quota is spent.",
  question: "The agent asks:",
  fault: "Goalpost stopped on an error.",
  test: "",
};

/** Calls the user when the goal ends or needs them. A notifier that fails or hangs never affects the goal. */
export function announcer(run: Run) {
  const { ledger, effects } = run;
  const sending: Promise<void>[] = [];

  function send(event: Notice["event"], detail: string | null): void {
    const { id, standing, spec, main } = run.state;
    const { status, reason } = standing;
    const message = concealer(effects.env)(clip(`${OPENINGS[event]} ${detail ?? ""}`.trim(), 1000));
    const notice = {
      event,
      id,
      status,
      reason,
      objective: headline(spec.objective, 200),
      workspace: main.dir,
      message,
    };
    const sent = Promise.resolve()
      .then(() => notify(notice, storedTargets(ledger.paths), effects))
      .catch((error) => [`Could not notify: ${messageOf(error)}`])
      .then((failures) => run.guard(() => ledger.append(...failures.map((text) => ({ type: "note" as const, text })))));
    sending.push(sent);
  }

  const stopListening = ledger.listen((event) => {
    const call = callOf(event);
    if (call) send(call.event, call.detail);
  });

  return {
    send,
    async close(): Promise<void> {
      stopListening();
      await Promise.all(sending);
    },
  };
}
