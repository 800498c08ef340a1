import { statSync } from "node:fs";
import { adapterOf, createAgent } from "../agents/create.ts";
import { priceOf } from "../agents/prices.ts";
import { InputError } from "../goal/errors.ts";
import { confinesChecks, usesSandbox } from "../goal/sandboxing.ts";
import type { AgentSpec, GoalSpec } from "../goal/spec.ts";
import { findProgram } from "../process/program.ts";
import { sandboxProblem } from "../process/sandbox.ts";
import type { Env } from "../process/types.ts";
import { reveal } from "../store/secrets.ts";
import type { Functions } from "./context.ts";

/** The goal needs a sandbox, and this machine has none. A terminal can ask whether to go on without. */
export class NoSandboxError extends InputError {
  readonly problem: string;

  constructor(problem: string) {
    super(`${problem} Or pass --no-sandbox, which gives the agent all that your account can do.`);
    this.problem = problem;
  }
}

/** Refuses a goal that cannot run as it was asked for. Returns what the user should know about one that can. */
export async function preflight(stored: GoalSpec, env: Env, functions: Functions): Promise<string[]> {
  const spec = reveal(stored, env);
  if (!findProgram("git", env)) throw new InputError("Goalpost needs git, and it is not on PATH. Install git.");
  const { agents, reviewer } = spec;
  const notes: string[] = [];
  for (const agent of [...agents, ...(reviewer && reviewer !== "worker" ? [reviewer] : [])]) {
    if (agent.kind === "host") continue;
    await requireInstalled(agent, env);
    const { can } = await createAgent(agent, env, functions.agents);
    if (spec.budget.tokens === null && spec.budget.cost === null) continue;
    if (can.usage === "end")
      notes.push(`${agent.name} reports usage only when a turn ends, so the limit holds between turns.`);
    if (can.usage !== "none") await requirePrice(agent, spec);
    else if (agent === reviewer) notes.push("The reviewer reports no usage, so what it spends is not counted.");
    else throw unmeteredError(agent, spec);
  }
  const host = agents.find(({ kind }) => kind === "host");
  if (host && (spec.budget.tokens !== null || spec.budget.cost !== null)) throw unmeteredError(host, spec);

  const problem = usesSandbox(spec) && (await sandboxProblem(env));
  if (problem) throw new NoSandboxError(problem);
  return notes;
}

/** In the sandbox root has no special rights, so every edit in another user's folder would fail. */
export function requireOwnFolder(spec: GoalSpec, folder: string): void {
  const { uid, gid, mode } = statSync(folder);
  const openToRoot = uid === 0 || mode & 0o002 || (gid === 0 && mode & 0o020);
  if (process.getuid?.() !== 0 || openToRoot || !confinesChecks(spec)) return;
  throw new NoSandboxError(
    `${folder} belongs to user ${uid}, and root cannot write there from the sandbox. Run goal as that user, or change the folder's owner.`,
  );
}

async function requireInstalled(agent: AgentSpec, env: Env): Promise<void> {
  if (agent.kind !== "named") return;
  const { program, install } = await adapterOf(agent.name);
  if (program && !findProgram(program, env)) {
    throw new InputError(`The agent ${agent.name} is not installed: ${program} is not on PATH. Install it: ${install}`);
  }
}

/** A program may know prices of its own, so only an agent with none can be refused this early. */
async function requirePrice(agent: AgentSpec, { budget, prices }: GoalSpec): Promise<void> {
  if (budget.cost === null || agent.kind !== "named" || agent.model === null || priceOf(agent.model, prices)) return;
  if ((await adapterOf(agent.name)).program !== null) return;
  throw new InputError(
    `No price is known for ${agent.model}, so --max-cost cannot hold. Add it under [prices] in your config, or use --max-tokens.`,
  );
}

function unmeteredError({ name, kind }: AgentSpec, { budget }: GoalSpec): InputError {
  if (kind === "function") {
    return new InputError(
      `The agent "${name}" reports no usage, so a limit on tokens or cost cannot hold. Pass { reportsUsage: true, run }, and call turn.usage.`,
    );
  }
  const flag = budget.tokens === null ? "--max-cost" : "--max-tokens";
  return new InputError(
    `The agent "${name}" reports no token usage, so ${flag} cannot hold. Use --max-turns or --max-time.`,
  );
}
