import type { CommandAgentSpec } from "../../goal/spec.ts";
import type { Agent } from "../agent.ts";
import { commandLine } from "../command-exit.ts";
import { programAgent } from "./agent.ts";

/** Any command that speaks the Agent Client Protocol on its standard streams. */
export function acpAgent(spec: CommandAgentSpec): Agent {
  return programAgent({
    name: spec.name,
    install: `whatever provides \`${spec.command}\``,
    login: "Log in to the agent, or set its API key.",
    model: spec.model,
    command: () => ({ run: ["/bin/sh", "-c", commandLine(spec)], env: { GOAL_MODEL: spec.model ?? undefined } }),
  });
}
