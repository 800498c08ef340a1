import type { Agent } from "../agent.ts";
import { residentAgent } from "../resident.ts";
import type { AcpProgram } from "./program.ts";

/** Drives a program over the Agent Client Protocol. */
export function programAgent(program: AcpProgram): Agent {
  const { name, install, login, openRecords } = program;
  const usage = openRecords ? "live" : "none";
  return residentAgent({
    name,
    install,
    login,
    can: { resume: true, fork: false, usage, tools: true, showsTools: true, steer: false },
    start: async (first, tools) => new (await import("./running.ts")).RunningProgram(program, first, tools),
  });
}
