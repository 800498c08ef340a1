import type { McpServer } from "@agentclientprotocol/sdk";
import { TOOL_SERVER, type ToolServer } from "../tool-server.ts";

/** Passes MCP between standard streams and the tool server, which answers in JSON or in server-sent events. */
const RELAY = `
const { GOAL_TOOLS_URL: url, GOAL_TOOLS_AUTHORIZATION: authorization } = process.env;
const headers = { authorization, "content-type": "application/json", accept: "application/json, text/event-stream" };
require("node:readline").createInterface({ input: process.stdin }).on("line", async (body) => {
  const reply = await (await fetch(url, { method: "POST", headers, body })).text();
  for (const [, message] of reply.matchAll(/^(?:data: )?(\\{.*)$/gm)) console.log(message);
});`;

/** The goal tools as a session takes them. Every agent takes a server on standard streams; HTTP is optional. */
export function toolServerEntry({ url, token }: ToolServer, takesHttp: boolean): McpServer {
  const value = `Bearer ${token}`;
  if (takesHttp) return { type: "http", name: TOOL_SERVER, url, headers: [{ name: "Authorization", value }] };
  const env = [
    { name: "GOAL_TOOLS_URL", value: url },
    { name: "GOAL_TOOLS_AUTHORIZATION", value },
  ];
  return { name: TOOL_SERVER, command: process.execPath, args: ["-e", RELAY], env };
}
