import type { ModelRequest, OfferedTool, Reply, ToolCall } from "./types.ts";

const SHELL_TOOL = /^(bash|shell|exec_command|shell_command|run_shell_command|developer__shell)$/i;
const FILLERS = { boolean: false, number: 10_000, integer: 10_000 };

type Call = Omit<ToolCall, "id">;

/** Codex's newer models have one tool, which takes JavaScript that calls the others. */
function codeMode(request: ModelRequest): OfferedTool | undefined {
  return request.tools.find(({ name, schema }) => name === "exec" && !schema);
}

function callThroughCode({ name, namespace }: OfferedTool, tool: string, input: unknown): Call {
  const found = `Object.keys(tools).find((name) => name === "${tool}" || name.endsWith("__${tool}"))`;
  return { name, namespace, freeText: true, input: `text(await tools[${found}](${JSON.stringify(input)}))` };
}

function shellCall(request: ModelRequest, command: string): Call {
  const tool = request.tools.find(({ name }) => SHELL_TOOL.test(name));
  const code = codeMode(request);
  if (!tool && code) return callThroughCode(code, "exec_command", { cmd: command });
  // A model may well call a tool that was withheld.
  if (!tool) return { name: "bash", input: { command } };
  const { properties = {}, required = [] } = tool.schema ?? {};
  const filled = required.map((key) => [key, FILLERS[properties[key]?.type?.toLowerCase()] ?? "Run a command"]);
  const input = { ...Object.fromEntries(filled), ["cmd" in properties ? "cmd" : "command"]: command };
  return { name: tool.name, namespace: tool.namespace, input };
}

/** The tool of this name, under whatever prefix the agent gave it. */
export function findTool({ tools }: ModelRequest, wanted: string): OfferedTool | undefined {
  return (
    tools.find(({ name }) => name === wanted) ??
    tools.find(({ name }) => ["_", "-"].some((joint) => name.endsWith(joint + wanted)))
  );
}

export function toolCall(request: ModelRequest, { shell, tool: wanted, input = {} }: Reply): Call | null {
  if (shell !== undefined) return shellCall(request, shell);
  if (wanted === undefined) return null;
  const tool = findTool(request, wanted);
  const code = codeMode(request);
  if (!tool) return code ? callThroughCode(code, wanted, input) : { name: wanted, input };
  return { name: tool.name, namespace: tool.namespace, input, freeText: !tool.schema };
}
