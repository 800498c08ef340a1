import { onTestFinished } from "vitest";
import type { Agent } from "../../src/agents/agent.ts";
import type { CommandAgentSpec } from "../../src/goal/spec.ts";
import { bench } from "../process/support.ts";
import { scratchDir } from "../support/scratch.ts";

export function commandSpec(command: string, more = {}): CommandAgentSpec {
  const defaults = { model: null, args: [], protocol: "text", pty: false, writable: [] };
  return { kind: "command", name: "custom", command, ...defaults, ...more };
}

/** Gives an agent its turns in a scratch folder. A turn is aborted from inside `emit` when `stopOn` says so. */
export function turns(agent: Agent, { dir, scope } = bench()) {
  const stateDir = scratchDir();
  const events = [];
  const of = (type) => events.filter((event) => event.type === type);
  onTestFinished(() => agent.close?.());

  function turn({ stopOn = undefined, ...request } = {}) {
    const stop = new AbortController();
    function emit(event) {
      events.push(event);
      if (stopOn?.(event)) stop.abort();
    }
    const defaults = { prompt: "Get to work.", role: "work", conversation: null, tools: [], env: {}, onSteer() {} };
    return agent.run({ ...defaults, cwd: dir, scope, stateDir, signal: stop.signal, emit, ...request });
  }
  return { dir, scope, stateDir, events, of, turn, same: () => ({ id: of("conversation").at(-1).id, fork: false }) };
}
