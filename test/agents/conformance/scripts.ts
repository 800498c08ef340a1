import type { ModelRequest, Reply, Script } from "../../support/model/server.ts";
import type { Fixture } from "../programs/fixture.ts";

/** A reply, or a function that gives one. */
export type Step = Reply | Script;

/** Gives each request the next step, and the last one from then on. */
export function inOrder(...steps: (Step | Step[])[]): Script {
  const queue = steps.flat();
  return (request) => {
    const step = queue.length > 1 ? queue.shift() : queue[0];
    return typeof step === "function" ? step(request) : step;
  };
}

/** The steps that start a subagent and wait for it. */
export function delegates({ subagent, awaitSubagent }: Fixture, errand: string): Step[] {
  return [(request) => subagent(errand, request), awaitSubagent].filter(Boolean);
}

/** Whether the conversation holds this as the model's own words, which a brief for a fresh context does not. */
export function remembers({ messages }: ModelRequest, said: string): boolean {
  return messages.some(({ role, text }) => role === "assistant" && text.includes(said));
}
