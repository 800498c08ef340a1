import { messageOf } from "../../goal/errors.ts";
import type { Agent, TurnOutcome, TurnRequest } from "../agent.ts";
import { withLoginFix } from "../failures.ts";
import { isReadOnly } from "../turn-tools.ts";
import type { AcpProgram } from "./program.ts";
import type { RunningProgram } from "./running.ts";

/** Drives a program over the Agent Client Protocol. The worker's process is kept between turns. */
export function programAgent(program: AcpProgram): Agent {
  let worker: RunningProgram | undefined;

  async function runTurn(turn: TurnRequest): Promise<TurnOutcome> {
    const { RunningProgram } = await import("./running.ts");
    if (worker?.alive === false) await close();
    if (turn.signal.aborted) return { kind: "stopped" };
    if (isReadOnly(turn)) {
      const reader = new RunningProgram(program, turn);
      return reader.run(turn).finally(() => reader.close());
    }
    worker ??= new RunningProgram(program, turn);
    const outcome = await worker.run(turn);
    // A new process reads the login and the settings afresh.
    if (outcome.kind !== "finished" || turn.signal.aborted) await close();
    return outcome;
  }

  async function close() {
    const closing = worker;
    worker = undefined;
    await closing?.close();
  }

  const usage = program.openRecords ? "live" : "none";
  return {
    name: program.name,
    can: { resume: true, fork: false, usage, tools: true, showsTools: true, steer: false },
    async run(turn) {
      try {
        const outcome = await runTurn(turn);
        if (turn.signal.aborted) return { kind: "stopped" };
        return outcome.kind === "failed"
          ? { ...outcome, failure: withLoginFix(outcome.failure, program.login) }
          : outcome;
      } catch (error) {
        return { kind: "failed", failure: { kind: "other", message: messageOf(error) } };
      }
    },
    close,
  };
}
