import type { AgentEvent } from "../agents/agent.ts";
import type { Member } from "./crew.ts";
import type { Run } from "./run.ts";

/** A waiting program wakes now and then; a build uses far more than this share of a processor. */
const BUSY_SHARE = 0.05;

/** Calls `onTimeout` when a turn runs too long, or is silent too long outside a tool call. */
export function watchdog(run: Run, { agent, scope }: Member, onTimeout: (timeout: "turn" | "idle") => void) {
  const { turnTimeoutMs, idleTimeoutMs } = run.spec;
  const startedAt = run.awakeMs;
  const openTools = new Set<string>();
  let heardAt = startedAt;
  let silence: { since: number; cpuMs: Promise<number> } | null = null;
  const cpuMs = async () => (await scope.census()).cpuMs;

  /** Where tool calls do not show, a silent build is told from a hang by the work that it does. */
  async function isBusy(since: Promise<number>): Promise<boolean> {
    return !agent.can.showsTools && (await cpuMs()) - (await since) > (idleTimeoutMs / 2) * BUSY_SHARE;
  }

  const stop = run.onTick(() => {
    const silentMs = openTools.size > 0 ? 0 : run.awakeMs - heardAt;
    if (run.awakeMs - startedAt >= turnTimeoutMs) return onTimeout("turn");
    if (silentMs < idleTimeoutMs / 2) return;
    if (silence?.since !== heardAt) silence = { since: heardAt, cpuMs: cpuMs() };
    if (silentMs < idleTimeoutMs) return;
    heardAt = run.awakeMs;
    isBusy(silence.cpuMs).then(
      (busy) => busy || onTimeout("idle"),
      (error) => run.fail(error),
    );
  });

  return {
    stop,
    heard(event: AgentEvent): void {
      heardAt = run.awakeMs;
      if (event.type === "tool") openTools.add(event.id);
      if (event.type === "tool_result") openTools.delete(event.id);
    },
  };
}
