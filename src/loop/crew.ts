import { join } from "node:path";
import type { Agent } from "../agents/agent.ts";
import { createAgent } from "../agents/create.ts";
import type { AgentKey } from "../goal/events.ts";
import type { AgentSpec, GoalSpec } from "../goal/spec.ts";
import type { Scope } from "../process/types.ts";
import type { Run } from "./run.ts";
import { agentScope, checkScope, type Place } from "./scopes.ts";

/** An agent that is ready to take turns in one folder. */
export interface Member {
  key: AgentKey;
  agent: Agent;
  scope: Scope;
  stateDir: string;
}

export function agentSpec({ agents, reviewer }: GoalSpec, key: AgentKey): AgentSpec {
  const chosen = key === "reviewer" ? reviewer : agents[key];
  return chosen && chosen !== "worker" ? chosen : agents[0];
}

/** The agents and the processes of one folder. Each is set up when it is first needed. */
export class Crew {
  readonly #run: Run;
  readonly #place: Place;
  readonly #members = new Map<string, Member>();
  readonly #checkScopes = new Map<string, Scope>();

  constructor(run: Run, place: Place) {
    this.#run = run;
    this.#place = place;
  }

  async member(key: AgentKey, access: "write" | "read"): Promise<Member> {
    const { spec, effects, ledger } = this.#run;
    const chosen = agentSpec(spec, key);
    const id = this.#idOf(key, access, chosen);
    const known = this.#members.get(id);
    if (known) return known;
    const agent = await createAgent(chosen, effects.env, effects.agents);
    const stateDir = join(ledger.paths.agents, String(key));
    const scope = await agentScope(this.#run, this.#place, chosen, stateDir, access === "read");
    const member = { key, agent, scope, stateDir };
    this.#members.set(id, member);
    return member;
  }

  checkScope(hidden: boolean): Scope {
    const id = this.#idOf(hidden);
    const scope = this.#checkScopes.get(id) ?? checkScope(this.#run, this.#place, hidden);
    this.#checkScopes.set(id, scope);
    return scope;
  }

  /** Ends whatever the agents left running. */
  async sweep(): Promise<void> {
    await Promise.all([...this.#members.values()].map(({ scope }) => scope.sweep()));
  }

  /** Ends every process. */
  async close(): Promise<void> {
    const members = [...this.#members.values()];
    const scopes = [...members.map(({ scope }) => scope), ...this.#checkScopes.values()];
    this.#members.clear();
    this.#checkScopes.clear();
    await Promise.allSettled(members.map(({ agent }) => agent.close?.()));
    await Promise.all(scopes.map((scope) => scope.close()));
  }

  /** The user can edit a running goal, and what was set up for the old one must not be used for the new. */
  #idOf(...parts: unknown[]): string {
    const { sandbox, writable, checks, agents } = this.#run.state.spec;
    return JSON.stringify([parts, sandbox, writable, checks, agents]);
  }
}
