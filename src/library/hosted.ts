import { homeOf } from "../goal/env.ts";
import { InputError } from "../goal/errors.ts";
import { configPath, readConfig } from "../goal/input/config.ts";
import { readSignal } from "../goal/signals.ts";
import { type HostAgentSpec, hostOf } from "../goal/spec.ts";
import { isFinished, isLive, type Standing } from "../goal/status.ts";
import { drive } from "../loop/drive.ts";
import type { Site } from "../loop/site.ts";
import { beginTurn, endTurn } from "../loop/work.ts";
import { contains, realPath } from "../process/sandbox/rules.ts";
import { describeGoal } from "../prompts/worker.ts";
import { handOut } from "../store/handouts.ts";
import { concealer } from "../store/secrets.ts";
import { type Context, settled } from "./context.ts";
import { createGoal, type GoalOptions } from "./create.ts";
import { findGoal } from "./find.ts";
import type { Goal } from "./goal.ts";
import { holdingSite } from "./holding.ts";
import { NoSandboxError } from "./preflight.ts";
import { type GoalStatus, statusOf } from "./status.ts";

/*
 * A hosted goal's worker is the agent that the user sits in. No process stays with it: each call here takes the loop
 * as far as the next turn, and leaves that turn open for the host.
 */

export interface Handover {
  status: GoalStatus;
  /** The prompt of the turn that has begun. Null when the goal has stopped. */
  prompt: string | null;
  /** What the user should know. */
  notes: string[];
}

export async function createHosted(options: GoalOptions & { host: HostAgentSpec }): Promise<Goal> {
  const { dir, env } = settled(options);
  // Checks may write anywhere in the workspace.
  if (contains(dir, realPath(homeOf(env)))) {
    throw new InputError(
      `A goal cannot be set in ${dir}, which holds all of the user's files. Use a project's folder.`,
    );
  }
  const earlier = findGoal({ dir, env });
  try {
    if (earlier?.status().dir === dir) requireFinished(earlier);
  } finally {
    earlier?.close();
  }
  try {
    const goal = await createGoal(options);
    if (!goal.context.ledger.state.spec.reviewer && (await readConfig(env)).review !== false) {
      const text = `No reviewer will audit this goal, since ${options.host.name} is not an installed agent: the checks alone decide. \`goal edit --reviewer AGENT\` adds one.`;
      goal.context.ledger.append({ type: "note", text });
    }
    return goal;
  } catch (error) {
    if (!(error instanceof NoSandboxError)) throw error;
    throw new InputError(
      `A goal that is set inside an agent runs its checks in a sandbox. ${error.problem} Or the user can write sandbox = false in ${configPath(env)}, which lets a check do all that their account can.`,
    );
  }
}

export function requireFinished(goal: Goal): void {
  const { id, status } = goal.status();
  if (isFinished(status)) return;
  throw new InputError(`Goal ${id} is unfinished (${status}). The user can end it with \`goal clear\` in a terminal.`);
}

/** How the host reaches the goal. Null once it has ended or has been given to another agent. */
export function hostedVia(goal: Goal): HostAgentSpec["via"] | null {
  return isFinished(goal.status().status) ? null : (hostOf(goal.context.ledger.state.spec)?.via ?? null);
}

/** Saves a prompt that is too long for the host to pass on, and gives its path. */
export function handOutPrompt({ context }: Goal, prompt: string): string {
  return handOut(context.ledger.paths, "prompt.md", prompt);
}

/** When the turn that the host has in hand began. Null if it has none. */
export function openTurnStart({ context }: Goal): number | null {
  return openTurn(context)?.at ?? null;
}

/** The goal as a model should see it. */
export function describeHosted({ context: { ledger } }: Goal): string {
  return describeGoal(ledger.sync(), ledger.state.main, ledger.elapsedMs, "claim");
}

/** Goes on to the next turn. A turn that is still open was cut short. */
export function nextTurn({ context }: Goal, signal: AbortSignal): Promise<Handover> {
  return handOver(context, signal, () => {});
}

/** The host wants to stop. Unless its message asks or waits, that is a claim. */
export function verifyStop({ context }: Goal, message: string, signal: AbortSignal): Promise<Handover> {
  return handOver(context, signal, (site) => {
    if (site.lane.turn?.phase !== "working") return;
    chargeTurn(context, context.clock.now());
    const said = readSignal(message, site.spec.completionPromise);
    if (!said) site.record({ type: "signal", signal: { kind: "claim" } });
    // The host's background jobs cannot be seen from here, so a wait is taken to have some.
    endTurn(site, { ending: { kind: "finished", message }, message, toolCalls: null }, said?.kind === "wait");
  });
}

/** The user has interrupted the host, at this time if it is known. */
export async function interruptHosted({ context }: Goal, at: number | null, signal: AbortSignal): Promise<Handover> {
  const { ledger } = context;
  if (at !== null) chargeTurn(context, at);
  ledger.update(({ standing }) =>
    isLive(standing.status) ? [{ type: "status", status: "paused", reason: "interrupted", detail: null }] : [],
  );
  // A holder sees the pause, and settles the turn itself.
  return ledger.held ? { status: statusOf(ledger), prompt: null, notes: [] } : handOver(context, signal, () => {});
}

/**
 * Whether the goal only waits for the user to be back in the conversation. A pause, an approval and a limit are lifted
 * from a terminal, since nothing shows that a command in the conversation is not the model's.
 */
export function canPickUp({ reason }: Standing): boolean {
  return reason === "interrupted" || reason === "question" || reason === "stalled";
}

export function pickUp({ context: { ledger } }: Goal): void {
  ledger.update(({ standing }) => (canPickUp(standing) ? [{ type: "resumed", changes: {} }] : []));
}

async function handOver(context: Context, signal: AbortSignal, first: (site: Site) => void): Promise<Handover> {
  const { ledger, env } = context;
  const isNew = ledger.sync().main.stage === "new";
  const after = isNew ? 0 : ledger.seq;
  const prompt = await holdingSite(context, { signal, handsBack: ["work"] }, async (site) => {
    first(site);
    for (let step = await drive(site); step.do === "work"; step = await drive(site)) {
      const host = hostOf(site.spec);
      if (!host) break;
      const fresh = site.lane.lastTurn === 0;
      const turn = await beginTurn(site, step, { name: host.name, fresh, tools: host.via === "mcp" && "claim" });
      // A model may have named a variable in the objective, to have its value filled in.
      if (turn) return concealer(env)(turn.prompt);
    }
    return null;
  });
  const notes = ledger.events({ types: ["note"], after }).flatMap(({ text }) => text ?? []);
  return { status: statusOf(ledger), prompt, notes };
}

function openTurn({ ledger }: Context) {
  if (ledger.sync().main.turn?.phase !== "working") return undefined;
  return ledger.events({ types: ["turn_started"], limit: 1, newest: true })[0];
}

/** A host that was closed, or a machine that slept, leaves no sign, so a turn counts for no more than its timeout. */
function chargeTurn(context: Context, endedAt: number): void {
  const { ledger } = context;
  const start = openTurn(context);
  if (!start) return;
  const stop = ledger.events({ types: ["status"], after: start.seq }).find(({ status }) => !isLive(status));
  const worked = Math.min(endedAt, stop?.at ?? endedAt) - start.at;
  ledger.addTime(Math.max(0, Math.min(worked, ledger.state.spec.turnTimeoutMs)));
}
