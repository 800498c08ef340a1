import { messageOf } from "../goal/errors.ts";
import type { TurnOutcome, TurnRequest } from "./agent.ts";
import { serveTools, type ToolServer } from "./tool-server.ts";

export function isReadOnly({ role }: Pick<TurnRequest, "role">): boolean {
  return role === "review" || role === "side";
}

/** Serves the turn's tools, if it has any, for as long as it runs. What it throws becomes its outcome. */
export async function runWithTools(
  turn: TurnRequest,
  run: (tools: ToolServer | null) => Promise<TurnOutcome>,
): Promise<TurnOutcome> {
  let tools: ToolServer | null = null;
  try {
    if (turn.tools.length > 0) tools = await serveTools(turn.tools);
    return turn.signal.aborted ? { kind: "stopped" } : await run(tools);
  } catch (error) {
    return { kind: "failed", failure: { kind: "other", message: messageOf(error) } };
  } finally {
    await tools?.close();
  }
}
