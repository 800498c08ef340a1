import { messageOf } from "../../goal/errors.ts";
import type { NamedAgentSpec } from "../../goal/spec.ts";
import type { Env } from "../../process/types.ts";
import type { Agent } from "../agent.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { openLlm } from "./llm.ts";
import { parseOptions } from "./options.ts";
import { findSecrets } from "./secrets.ts";
import { runTurn } from "./turn.ts";

export async function createAgent(spec: NamedAgentSpec, env: Env): Promise<Agent> {
  const options = parseOptions(spec.args);
  const endpoint = await resolveEndpoint(spec, env);
  const secrets = findSecrets(env, endpoint.keyVariables);
  const llm = openLlm(endpoint, options, secrets);
  return {
    name: spec.name,
    can: { resume: true, fork: true, usage: "live", tools: true, showsTools: true, steer: true },
    run: (turn) =>
      runTurn(turn, llm, secrets).catch((error) => ({
        kind: "failed",
        failure: { kind: "other", message: secrets.redact(messageOf(error)) },
      })),
  };
}
