import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { serveTools, withoutProxy } from "../../src/agents/tool-server.ts";

const echo = {
  name: "echo",
  description: "Says it back.",
  parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  call: async ({ text }) => `Heard ${text}`,
};

async function connect(tools) {
  const server = await serveTools(tools);
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${server.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  onTestFinished(() => client.close().then(server.close));
  return { server, client };
}

test("an MCP client lists and calls the tools", async () => {
  const { client } = await connect([echo]);
  const { tools } = await client.listTools();
  expect(tools).toEqual([{ name: "echo", description: "Says it back.", inputSchema: echo.parameters }]);
  const result = await client.callTool({ name: "echo", arguments: { text: "你好" } });
  expect(result).toMatchObject({ content: [{ type: "text", text: "Heard 你好" }], isError: false });
});

test("a tool of an earlier turn is refused", async () => {
  let tools = [echo];
  const { client } = await connect(() => tools);
  tools = [];
  const result = await client.callTool({ name: "echo", arguments: {} });
  expect(result).toMatchObject({ content: [{ text: "echo is not available in this turn." }], isError: true });
});

test("a request without the server's own token is refused", async () => {
  const [{ server }, other] = [await connect([echo]), await connect([echo])];
  for (const headers of [{}, { Authorization: "Bearer é" }, { Authorization: `Bearer ${other.server.token}` }]) {
    expect((await fetch(server.url, { method: "POST", headers, body: "{}" })).status).toBe(403);
  }
});

test("the server listens on loopback, until it is closed", async () => {
  const server = await serveTools([echo]);
  expect(new URL(server.url).hostname).toBe("127.0.0.1");
  await server.close();
  await expect(fetch(server.url)).rejects.toThrow("fetch failed");
});

test("loopback is added to the hosts that the user keeps from the proxy", () => {
  expect(withoutProxy({}).NO_PROXY).toBe("127.0.0.1");
  expect(withoutProxy({ NO_PROXY: ".example" }).no_proxy).toBe(".example,127.0.0.1");
  expect(withoutProxy({ no_proxy: "*" }).NO_PROXY).toBe("*");
});
