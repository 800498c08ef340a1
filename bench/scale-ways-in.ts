import { once } from "node:events";
import { createInterface } from "node:readline";
import { listGoals, openGoal } from "../src/index.ts";
import { GOAL } from "./peers/goalpost.ts";
import type { Place } from "./support/place.ts";
import { start } from "./support/process.ts";

/** What a program that shows a goal would read. */
export async function readByLibrary(place: Place): Promise<void> {
  const goal = openGoal(place);
  try {
    goal.status();
    listGoals(place);
    await Array.fromAsync(goal.events());
    await goal.report();
    await goal.diff();
  } finally {
    goal.close();
  }
}

/** Starts the page's server, makes the requests with which the page shows the list and a goal, and stops it. */
export async function openPage(place: Place): Promise<void> {
  const { child, exited, stop } = start(place, [...GOAL, "ui", "--no-open"]);
  try {
    const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exited.then(failure)]);
    const { origin, search } = new URL(address);
    async function get(path: string): Promise<string> {
      const response = await fetch(origin + path + search);
      if (!response.ok) throw new Error(`The page answered ${path} with ${response.status}.`);
      return response.text();
    }
    const id = JSON.parse(await get("/api/first"));
    const parts = ["", "/charts", "/evidence", "/diff", "/pages/0", "/turns/1", "/turns/1/diff"];
    await Promise.all(["/", "/api/pages/0", ...parts.map((part) => `/api/goals/${id}${part}`)].map(get));
  } finally {
    stop();
    await exited;
  }
}

/** Starts the MCP server, calls these tools in turn, and hangs up. */
export async function callTools(place: Place, calls: Record<string, object>): Promise<void> {
  const { child, exited } = start(place, [...GOAL, "mcp"]);
  const replies = createInterface(child.stdout);
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  async function request(method: string, params: object): Promise<void> {
    send({ id: 1, method, params });
    const [line] = await Promise.race([once(replies, "line"), exited.then(failure)]);
    const { error, result } = JSON.parse(line);
    if (error || result.isError) throw new Error(`The MCP server answered: ${line}`);
  }
  try {
    const clientInfo = { name: "bench", version: "1" };
    await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    send({ method: "notifications/initialized" });
    for (const [name, input] of Object.entries(calls)) await request("tools/call", { name, arguments: input });
  } finally {
    child.stdin.end();
    await exited;
  }
}

function failure({ output }: { output: string }): never {
  throw new Error(`The server stopped:\n${output.slice(-1000)}`);
}
