import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { GOAL } from "../support/goal.ts";

/** The SDK's own client, connected to the real `goal mcp`. */
export async function connect({ dir, env }, more = {}) {
  const client = new Client({ name: "Some Editor", version: "1" });
  const server = { command: process.execPath, args: [GOAL, "mcp"], cwd: dir, env: { ...env, ...more } };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  async function call(name, input = {}, options = {}) {
    const { content, isError = false, structuredContent } = await client.callTool({ name, arguments: input }, options);
    return { text: content[0].text, isError, status: structuredContent?.status };
  }
  return { client, call, claim: () => call("update_goal", { status: "complete" }) };
}
