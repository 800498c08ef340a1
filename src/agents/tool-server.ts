import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import type { Env } from "../process/types.ts";
import type { GoalTool } from "./agent.ts";

/** The name that agents know the server by. */
export const TOOL_SERVER = "goalpost";

export interface ToolServer {
  url: string;
  /** Sent as `Authorization: Bearer TOKEN`. Keep it out of command lines, which other users can read. */
  token: string;
  close(): Promise<void>;
}

/**
 * Serves the goal tools over MCP on loopback, from this process, since a sandboxed agent cannot reach the store.
 * A function is asked at every request, for an agent that outlives a turn.
 */
export async function serveTools(tools: GoalTool[] | (() => GoalTool[])): Promise<ToolServer> {
  const [{ createMcpHandler, Server }, { getRequestListener }, { createServer }] = await Promise.all([
    import("@modelcontextprotocol/server"),
    import("@hono/node-server"),
    import("node:http"),
  ]);
  const current = typeof tools === "function" ? tools : () => tools;

  const handler = createMcpHandler(() => {
    const mcp = new Server({ name: TOOL_SERVER, version: "1" }, { capabilities: { tools: {} } });
    mcp.setRequestHandler("tools/list", () => ({
      tools: current().map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: parameters as { type: "object" },
      })),
    }));
    mcp.setRequestHandler("tools/call", async ({ params }) => {
      const tool = current().find(({ name }) => name === params.name);
      const text = tool ? await tool.call(params.arguments ?? {}) : `${params.name} is not available in this turn.`;
      return { content: [{ type: "text", text }], isError: !tool };
    });
    return mcp;
  });

  const token = randomBytes(24).toString("hex");
  const expected = Buffer.from(`Bearer ${token}`);
  function answer(request: Request) {
    const given = Buffer.from(request.headers.get("authorization") ?? "");
    const allowed = given.length === expected.length && timingSafeEqual(given, expected);
    return allowed ? handler.fetch(request) : new Response("Wrong token.", { status: 403 });
  }

  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    token,
    async close() {
      server.close();
      server.closeAllConnections();
      await handler.close();
    },
  };
}

/** The variables that keep an agent's calls to the tool server away from the user's proxy. */
export function withoutProxy(env: Env): Env {
  const listed = env.no_proxy || env.NO_PROXY;
  const hosts = listed === "*" ? listed : [listed, "127.0.0.1"].filter(Boolean).join(",");
  return { no_proxy: hosts, NO_PROXY: hosts };
}
