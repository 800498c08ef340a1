import { messageOf } from "../goal/errors.ts";
import type { Abilities, Agent, AgentEvent, TurnOutcome, TurnRequest } from "./agent.ts";
import { withLoginFix } from "./failures.ts";
import { type JsonProgram, outcomeOfEnding } from "./json-lines.ts";
import { ProgramEnded } from "./replies.ts";
import { serveTools, type ToolServer } from "./tool-server.ts";
import { isReadOnly } from "./turn-tools.ts";

/** These programs keep every conversation in memory, so they are started anew after this many. */
const MAX_CONVERSATIONS = 20;

/** A running program that takes one turn after another. */
export interface Resident {
  readonly program: JsonProgram;
  /** Need not settle if the program ends. After any outcome but `finished`, the program is stopped. */
  run(turn: TurnRequest): Promise<TurnOutcome>;
}

export interface Traits {
  name: string;
  can: Abilities;
  install: string;
  /** How to log in. */
  login: string;
  start(first: TurnRequest, tools: ToolServer | null): Promise<Resident>;
}

interface Kept {
  resident: Resident;
  tools: ToolServer | null;
  /** What the program was started for, and cannot change. */
  setting: string;
  conversations: number;
  ended: boolean;
}

/** An agent whose program is slow to start, and so stays alive from one finished turn to the next. */
export function residentAgent({ name, can, install, login, start }: Traits): Agent {
  let kept: Kept | null = null;
  let current: TurnRequest | null = null;
  /** Usage that came between turns. */
  const late: AgentEvent[] = [];

  function emit(event: AgentEvent) {
    if (current) return current.emit(event);
    if (event.type !== "usage") return;
    late.push(event);
    void kept?.resident.program.child.stop();
    if (kept) kept.ended = true;
  }

  async function close() {
    const { resident, tools } = kept ?? {};
    kept = null;
    await resident?.program.child.stop();
    await resident?.program.ended;
    await tools?.close();
  }

  async function residentFor(turn: TurnRequest): Promise<Resident> {
    const setting = JSON.stringify([isReadOnly(turn), turn.cwd, turn.tools]);
    if (kept && !turn.conversation) kept.conversations++;
    if (kept && !kept.ended && kept.setting === setting && kept.conversations <= MAX_CONVERSATIONS)
      return kept.resident;
    await close();
    const tools = turn.tools.length > 0 ? await serveTools(() => current?.tools ?? []) : null;
    const resident = await start(turn, tools).catch(async (error) => {
      await tools?.close();
      throw error;
    });
    const started = { resident, tools, setting, conversations: 1, ended: false };
    void resident.program.ended.then(() => Object.assign(started, { ended: true }));
    kept = started;
    return resident;
  }

  async function attempt(turn: TurnRequest): Promise<TurnOutcome> {
    for (const event of late.splice(0)) turn.emit(event);
    const resident = turn.signal.aborted ? null : await residentFor(turn);
    if (!resident || turn.signal.aborted) return { kind: "stopped" };
    const { ended } = resident.program;
    const outcome = await Promise.race([resident.run(turn), ended.then(() => null)]).catch((error) => {
      if (error instanceof ProgramEnded) return null;
      throw error;
    });
    return outcome ?? outcomeOfEnding(turn, await ended, install);
  }

  return {
    name,
    can,
    close,
    async run(turn) {
      current = turn;
      const outcome = await attempt({ ...turn, emit }).catch(
        (error): TurnOutcome => ({ kind: "failed", failure: { kind: "other", message: messageOf(error) } }),
      );
      if (outcome.kind !== "finished" || turn.signal.aborted || isReadOnly(turn)) await close();
      current = null;
      if (turn.signal.aborted) return { kind: "stopped" };
      return outcome.kind === "failed" ? { ...outcome, failure: withLoginFix(outcome.failure, login) } : outcome;
    },
  };
}
