import { ADAPTERS } from "../agents/adapters.ts";
import { hasProviderKey } from "../agents/builtin/index.ts";
import { adapterOf } from "../agents/create.ts";
import { InputError } from "../goal/errors.ts";
import { suggestion } from "../goal/input/nearest.ts";
import type { Settings } from "../goal/settings.ts";
import type { AgentSpec, GoalSpec } from "../goal/spec.ts";
import { findProgram } from "../process/program.ts";
import type { Env } from "../process/types.ts";
import type { Functions } from "./context.ts";

/** `--model`, `--base-url` and the arguments after `--` are the first agent's; NAME:MODEL gives any agent its own. */
export async function chooseAgents(settings: Settings, env: Env, functions: Functions): Promise<GoalSpec["agents"]> {
  const { agent = [await defaultAgent(settings, env)] } = settings;
  const [first, ...others] = Array.isArray(agent)
    ? agent.map((name) => named(name, settings, functions))
    : [command(agent.command, "command")];
  if (!first) throw new InputError("No agent is named.");
  return [tuned(first, settings), ...others];
}

export function tuned(agent: AgentSpec, { model, agentArgs, baseUrl }: Settings): AgentSpec {
  if (agent.kind !== "named" && agent.kind !== "command") return agent;
  const changes = { model: model ?? agent.model, args: agentArgs ?? agent.args };
  return agent.kind === "named"
    ? { ...agent, ...changes, baseUrl: baseUrl ?? agent.baseUrl }
    : { ...agent, ...changes };
}

export function chooseReviewer(
  settings: Settings,
  [worker]: GoalSpec["agents"],
  functions: Functions,
): GoalSpec["reviewer"] {
  const { review = worker.kind === "named" || settings.reviewerModel !== undefined, reviewerModel: model } = settings;
  if (review === false) return null;
  if (review === true) return model === undefined ? "worker" : tuned(worker, { model });
  if (typeof review === "object") return tuned(command(review.command, "reviewer"), { model });
  const reviewer = named(review, settings, functions);
  // The worker's own agent reviews through the same endpoint, with the same model unless another is named.
  const isTwin = reviewer.kind === "named" && worker.kind === "named" && reviewer.name === worker.name;
  return tuned(isTwin ? tuned(worker, { model: reviewer.model ?? undefined }) : reviewer, { model });
}

function named(text: string, { agents = {} }: Settings, functions: Functions): AgentSpec {
  const [, name = "", model = null] = /^([^:]*)(?::(.+))?$/.exec(text) ?? [];
  if (functions.agents.some((agent) => agent.name === name)) return { kind: "function", name };
  const defined = Object.hasOwn(agents, name) && agents[name];
  if (defined) return { ...defined, model };
  if (Object.hasOwn(ADAPTERS, name)) return { kind: "named", name, model, args: [], baseUrl: null };
  const known = [...Object.keys(ADAPTERS), ...Object.keys(agents)];
  throw new InputError(`There is no agent named "${text}". ${suggestion(name, known)} For a command, use --agent-cmd.`);
}

function command(line: string, name: string): AgentSpec {
  return { kind: "command", name, command: line, model: null, args: [], protocol: "text", pty: false, writable: [] };
}

async function defaultAgent({ baseUrl }: Settings, env: Env): Promise<string> {
  if (baseUrl) return "builtin";
  for (const name of Object.keys(ADAPTERS)) {
    const { program } = await adapterOf(name);
    if (program && findProgram(program, env)) return name;
  }
  if (hasProviderKey(env)) return "builtin";
  throw new InputError(
    "No agent is installed. Install one (npm install -g @openai/codex), set a provider's key such as DEEPSEEK_API_KEY for the built-in agent, or pass --agent-cmd. `goal doctor` lists them all.",
  );
}
