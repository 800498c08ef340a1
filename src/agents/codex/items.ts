import type { AgentEvent } from "../agent.ts";
import { summarizeInput } from "../tool-summary.ts";
import type { Item } from "./protocol.ts";

type ToolItem = Exclude<Item, { type: "agentMessage" }>;

export function eventOfItem(item: Item, completed: boolean): AgentEvent {
  if (item.type === "agentMessage") return completed ? { type: "text", text: item.text } : { type: "alive" };
  const { name, input, output = "" } = describe(item);
  if (!completed) return { type: "tool", id: item.id, name, summary: summarizeInput(input) };
  return { type: "tool_result", id: item.id, failed: (item.status ?? "completed") !== "completed", output };
}

function describe(item: ToolItem): { name: string; input: unknown; output?: string } {
  switch (item.type) {
    case "commandExecution": {
      // `command` is wrapped in the shell's own command line.
      const [only, ...more] = item.commandActions;
      const input = only && more.length === 0 ? only.command : item.command;
      return { name: "shell", input, output: item.aggregatedOutput ?? "" };
    }
    case "fileChange":
      return { name: "edit", input: item.changes.map(({ path }) => path).join(", ") };
    case "mcpToolCall": {
      const output = item.error?.message ?? item.result?.content.map(({ text }) => text ?? "").join("\n");
      return { name: item.tool, input: item.arguments, output };
    }
    case "collabAgentToolCall":
      return { name: item.tool, input: item.prompt };
    default:
      return { name: item.type, input: item.query ?? item.path };
  }
}
