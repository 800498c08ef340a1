import { existsSync, readFileSync } from "node:fs";
import { bindingPath } from "./binding.ts";
import { type HookInput, type HookOutput, typedCommand } from "./protocol.ts";

/**
 * `goal hook HOST prompt|stop|interrupt`. It runs at every prompt and stop of every conversation, so it has an entry of
 * its own, which loads nothing more unless there is a goal. It always exits 0: a host takes 2 as "do not stop".
 */
export async function main([host = "", event = ""]: string[]): Promise<void> {
  let output: HookOutput | null = null;
  try {
    const input: HookInput = JSON.parse(readFileSync(0, "utf8"));
    if (typeof input?.session_id !== "string") throw new Error("the hook's input has no session_id.");
    if (process.env.GOAL_ID || input.agent_id) return;
    const binding = bindingPath(process.env, host, input.session_id);
    const typed = event === "prompt" ? typedCommand(input) : null;
    if (typed === null && !existsSync(binding)) return;
    output = await (await import("./respond.ts")).respond(event, { host, input, binding, typed });
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    output = { systemMessage: `Goalpost failed, so the goal is unproven: ${cause}` };
  }
  // An interrupted host has stopped listening.
  if (output) process.stdout.on("error", () => {}).write(`${JSON.stringify(output)}\n`);
}
