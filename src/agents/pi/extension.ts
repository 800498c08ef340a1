import { TOOL_SERVER } from "../tool-server.ts";

/** What the extension prints, for facts that pi's own events leave out. */
export type Note =
  | { type: "goalpost_billing"; subscription: boolean }
  | { type: "goalpost_response"; status: number; headers: Record<string, string> };

/** Runs inside pi. */
export const EXTENSION = `
// pi diverts \`process.stdout.write\` to standard error; the stream's own method keeps a note in order with its events.
const note = (value) => Object.getPrototypeOf(process.stdout).write.call(process.stdout, JSON.stringify(value) + "\\n");

export default function (pi) {
  const { GOAL_TOOLS_URL: url, GOAL_TOOLS_TOKEN: token } = process.env;
  if (url) pi.registerMcpServer("${TOOL_SERVER}", { url, headers: { Authorization: "Bearer " + token }, exposure: "direct" });

  pi.on("agent_start", (_, { model, modelRegistry }) => {
    note({ type: "goalpost_billing", subscription: Boolean(model && modelRegistry.isUsingOAuth(model)) });
  });
  pi.on("after_provider_response", ({ status, headers }) => {
    note({ type: "goalpost_response", status, headers });
  });
}
`;
