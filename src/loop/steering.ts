import { unheardMessages } from "../goal/state.ts";
import { steeringNotice } from "../prompts/notices.ts";
import type { Site } from "./site.ts";

/** The request that was under way when a message was passed on did not hold it; the one after did. */
const REQUESTS_UNTIL_HEARD = 2;

/** Passes the user's messages to a running agent. One that it may have missed is repeated in the next prompt. */
export function steering(site: Site) {
  let steer: ((text: string) => void) | null = null;
  let passedOn = site.lane.turn?.heard ?? 0;
  let requests = REQUESTS_UNTIL_HEARD;

  function passOn(): void {
    for (const { seq, text } of steer ? unheardMessages(site.state, site.lane) : []) {
      if (seq <= passedOn) continue;
      [passedOn, requests] = [seq, 0];
      steer?.(steeringNotice(text));
    }
  }

  const stop = site.run.ledger.listen((event) => {
    if (event.type === "message") passOn();
    const isRequest = event.type === "usage" && event.lane === site.lane.id && event.context !== null;
    if (isRequest && ++requests === REQUESTS_UNTIL_HEARD) site.record({ type: "messages_heard", upTo: passedOn });
  });

  return {
    stop,
    start(listener: (text: string) => void): void {
      steer = listener;
      passOn();
    },
  };
}
