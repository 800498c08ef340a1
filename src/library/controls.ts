import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../goal/errors.ts";
import { hasUnsettledTurn } from "../goal/lane.ts";
import { hostOf } from "../goal/spec.ts";
import { isLive } from "../goal/status.ts";
import { grouped } from "../goal/text.ts";
import { reapAbandoned } from "../process/registry.ts";
import type { Context } from "./context.ts";
import { control, requireUser } from "./guards.ts";

const LONGEST_MESSAGE = 100_000;
/** A draft that has not changed for this long is taken as abandoned. */
const TYPING_MS = 30_000;
const LET_GO_MS = 30_000;
const POLL_MS = 20;

export async function pause(context: Context): Promise<void> {
  control(context, "pause the goal", ({ standing }) =>
    isLive(standing.status) ? [{ type: "status", status: "paused", reason: null, detail: null }] : [],
  );
  await untilStopped(context);
  const { ledger } = context;
  const { main, spec } = ledger.sync();
  // A turn that a kill left open would take the edits of the pause for the agent's.
  if (!hasUnsettledTurn(main) || ledger.held || hostOf(spec) || !existsSync(main.dir)) return;
  const { holdingSite, tidyUp } = await import("./holding.ts");
  await holdingSite(context, {}, tidyUp);
}

export async function clear(context: Context): Promise<void> {
  control(context, "clear the goal", () => [{ type: "status", status: "unmet", reason: null, detail: null }]);
  await untilStopped(context);
}

/** A holder that was killed has left its agent running, and a stop must reach that too. */
export async function untilStopped({ ledger }: Context): Promise<void> {
  const deadline = Date.now() + LET_GO_MS;
  while (ledger.held && !isLive(ledger.sync().standing.status) && Date.now() < deadline) await delay(POLL_MS);
  await reapAbandoned(ledger.paths.processes);
}

export function say(context: Context, message: string): void {
  const text = message.trim();
  if (!text) throw new InputError('The message is empty. Write it in quotes: goal say "TEXT".');
  if (text.length > LONGEST_MESSAGE) {
    throw new InputError(
      `A message holds at most ${grouped(LONGEST_MESSAGE)} characters. Put it in a file, and name that.`,
    );
  }
  control(context, "steer the goal", () => [{ type: "message", text }]);
}

export function typing(context: Context, isTyping: boolean): void {
  requireUser(context, "hold back a turn");
  context.ledger.setTypingUntil(isTyping ? context.clock.now() + TYPING_MS : 0);
}
