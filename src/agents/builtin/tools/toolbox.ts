import type { Tool as Declaration, ToolCall } from "@earendil-works/pi-ai";
import { validateToolArguments } from "@earendil-works/pi-ai/utils/validation";
import { messageOf } from "../../../goal/errors.ts";
import { clipMiddle } from "../../../goal/text.ts";
import { summarizeInput } from "../../tool-summary.ts";
import { isReadOnly } from "../../turn-tools.ts";
import { edit } from "./edit.ts";
import { read } from "./read.ts";
import { search } from "./search.ts";
import { shell } from "./shell.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";
import { write } from "./write.ts";

export interface Toolbox {
  declarations: Declaration[];
  /** Runs a call and reports it. Never throws. `cutOff`: the reply ended in the middle of this call. */
  call(call: ToolCall, cutOff: boolean): Promise<ToolResult>;
}

/** Room for a tool's own note on what it left out. */
const NOTE_CHARS = 400;

export function openToolbox(context: ToolContext): Toolbox {
  const { turn, secrets, maxChars } = context;
  const tools: Tool[] = [
    ...(isReadOnly(turn) ? [read, search] : [read, search, write, edit, shell]),
    ...turn.tools.map((tool) => ({ ...tool, run: (input: Record<string, unknown>) => tool.call(input) })),
  ];

  async function attempt(call: ToolCall, cutOff: boolean): Promise<ToolResult> {
    let malformed = true;
    try {
      if (turn.signal.aborted) throw new Error("Not run: the turn was stopped.");
      if (cutOff) throw new Error("Not run: the call was cut off at the output limit. Send it in smaller parts.");
      const tool = tools.find(({ name }) => name === call.name.toLowerCase());
      if (!tool) throw new Error(`There is no tool "${call.name}". Use: ${tools.map(({ name }) => name).join(", ")}.`);
      const input = validateToolArguments(tool, call) as never;
      malformed = false;
      return { text: await tool.run(input, context), failed: false };
    } catch (error) {
      return { text: malformed ? clipMiddle(messageOf(error), 1000) : messageOf(error), failed: true, malformed };
    }
  }

  return {
    declarations: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    async call(call, cutOff) {
      const summary = summarizeInput(JSON.parse(secrets.redact(JSON.stringify(call.arguments ?? null))));
      turn.emit({ type: "tool", id: call.id, name: call.name, summary });
      const result = await attempt(call, cutOff);
      const text = clipMiddle(secrets.redact(result.text), maxChars + NOTE_CHARS);
      turn.emit({ type: "tool_result", id: call.id, failed: result.failed, output: text });
      return { ...result, text };
    },
  };
}
