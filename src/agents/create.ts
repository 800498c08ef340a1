import { InputError } from "../goal/errors.ts";
import type { AgentSpec } from "../goal/spec.ts";
import type { Env } from "../process/types.ts";
import { ADAPTERS } from "./adapters.ts";
import type { Adapter, Agent } from "./agent.ts";

export function adapterOf(name: string): Promise<Adapter> {
  const load = Object.hasOwn(ADAPTERS, name) && ADAPTERS[name];
  if (!load) throw new InputError(`Goalpost knows no agent named "${name}".`);
  return load();
}

/** Starts nothing. `supplied` holds the agents that the library's caller wrote. */
export async function createAgent(spec: AgentSpec, env: Env, supplied: readonly Agent[]): Promise<Agent> {
  switch (spec.kind) {
    case "named":
      return (await adapterOf(spec.name)).create(spec, env);
    case "command":
      return spec.protocol === "acp"
        ? (await import("./acp/index.ts")).acpAgent(spec)
        : (await import("./command.ts")).commandAgent(spec);
    case "function": {
      const agent = supplied.find(({ name }) => name === spec.name);
      if (agent) return agent;
      throw new InputError(`The agent "${spec.name}" is a function. Resume the goal from the program that has it.`);
    }
    case "host":
      throw new InputError(`This goal was set inside ${spec.name}. Go on with it there.`);
  }
}
