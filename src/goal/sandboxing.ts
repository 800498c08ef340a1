import type { AgentSpec, GoalSpec } from "./spec.ts";

/** Goalpost turns off the approvals of a named or ACP agent, and a host agent's checks run outside its sandbox. */
export function confinesAgent({ sandbox }: GoalSpec, agent: AgentSpec): boolean {
  if (sandbox !== "named") return sandbox === "all";
  return agent.kind === "command" ? agent.protocol === "acp" : agent.kind !== "function";
}

/** Checks run code that the agent wrote, so they get the same confinement. */
export function confinesChecks(spec: GoalSpec): boolean {
  return spec.agents.some((agent) => confinesAgent(spec, agent));
}

export function usesSandbox(spec: GoalSpec): boolean {
  const { reviewer } = spec;
  return confinesChecks(spec) || (reviewer !== null && reviewer !== "worker" && confinesAgent(spec, reviewer));
}
