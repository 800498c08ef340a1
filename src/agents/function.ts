import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../goal/errors.ts";
import type { Role, Tokens } from "../goal/records.ts";
import type { Agent, GoalTool, TurnOutcome, TurnRequest } from "./agent.ts";
import { classifyHttp, classifyText } from "./failures.ts";

/** An agent of your own. It works on the files in `dir`, and returns its final message. */
export type AgentFunction = (turn: AgentTurn) => string | Promise<string>;

export interface CustomAgent {
  name?: string;
  /** It calls `usage` after each model request, which a limit on tokens or cost needs. */
  reportsUsage?: boolean;
  run: AgentFunction;
}

export interface AgentTurn {
  prompt: string;
  role: Role;
  /** From 1. */
  number: number;
  dir: string;
  /** Aborts on a pause, a timeout or a spent budget. */
  signal: AbortSignal;
  /** The goal tools, to offer to a model. Tags in the final message do the same. */
  tools: GoalTool[];
  /** Counts one model request. `input` leaves out what was cached; `cost` is in US dollars. */
  usage(request: Partial<Tokens> & { model?: string; cost?: number }): void;
  /** Shows progress, and keeps the idle timeout away. */
  log(text: string): void;
}

/** A function cannot be killed, so one that ignores its signal is left behind after this long. */
const GRACE_MS = 2000;

export function functionAgent(name: string, { reportsUsage = false, run }: CustomAgent): Agent {
  const usage = reportsUsage ? "live" : "none";
  return {
    name,
    can: { resume: false, fork: false, usage, tools: true, showsTools: false, steer: false },
    async run(turn) {
      const settled = new AbortController();
      const abandoned = new Promise<TurnOutcome>((resolve) => {
        const giveUp = () => resolve(delay(GRACE_MS, { kind: "stopped" }, { ref: false }));
        turn.signal.addEventListener("abort", giveUp, { signal: settled.signal });
      });
      const emit: TurnRequest["emit"] = (event) => (settled.signal.aborted ? undefined : turn.emit(event));
      return Promise.race([call(run, { ...turn, emit }), abandoned]).finally(() => settled.abort());
    },
  };
}

async function call(
  run: AgentFunction,
  { prompt, role, env, cwd, signal, tools, emit }: TurnRequest,
): Promise<TurnOutcome> {
  try {
    signal.throwIfAborted();
    const answer = await run({
      prompt,
      role,
      number: Number(env.GOAL_TURN),
      dir: cwd,
      signal,
      tools,
      usage({ input = 0, cached = 0, cacheWrite = 0, output = 0, model, cost }) {
        const tokens = { input, cached, cacheWrite, output };
        if (![...Object.values(tokens), cost ?? 0].every((count) => Number.isFinite(count) && count >= 0)) {
          throw new TypeError(`Usage must be numbers from 0, but got ${JSON.stringify({ ...tokens, cost })}.`);
        }
        emit({ type: "usage", tokens, model: model ?? null, cost });
      },
      log: (text) => emit({ type: "text", text }),
    });
    const message = answer ?? "";
    if (typeof message !== "string") throw new TypeError("An agent must return its final message as a string.");
    emit({ type: "text", text: message });
    return signal.aborted ? { kind: "stopped" } : { kind: "finished", message };
  } catch (error) {
    if (signal.aborted) return { kind: "stopped" };
    // Providers' client libraries put the HTTP status on their errors under one of these names.
    const { status = Object(error).statusCode } = Object(error);
    const message = messageOf(error);
    return {
      kind: "failed",
      failure: typeof status === "number" ? classifyHttp({ status, message }) : classifyText(message),
    };
  }
}
