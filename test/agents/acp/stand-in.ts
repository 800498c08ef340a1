// A scripted agent that speaks the protocol, for what no real one does on cue. Each prompt is JavaScript that it runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const traits = JSON.parse(process.argv[2]);
const waiting = new Map();
const state = { pid: process.pid, calls: [], servers: [] };
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function helpers(sessionId) {
  const update = (update) => send({ method: "session/update", params: { sessionId, update } });
  function ask(method, params) {
    const id = `ask-${waiting.size}`;
    send({ id, method, params: { sessionId, ...params } });
    return new Promise((resolve) => waiting.set(id, resolve));
  }
  return {
    state,
    update,
    ask,
    say: (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }),
    async permit(toolCall) {
      const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
        kind,
        name: kind,
        optionId: kind,
      }));
      return (await ask("session/request_permission", { toolCall, options })).result.outcome.optionId;
    },
    async callTool(name) {
      const [{ command, args, env }] = state.servers;
      const server = spawn(command, args, { env: Object.fromEntries(env.map(({ name, value }) => [name, value])) });
      server.stdin.end(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } })}\n`);
      const [line] = await once(createInterface({ input: server.stdout }), "line");
      return JSON.parse(line).result.content[0].text;
    },
  };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, ...traits.initialize }),
  "session/new"({ mcpServers }) {
    state.servers = mcpServers;
    return { sessionId: crypto.randomUUID(), ...traits.session };
  },
  "session/load": ({ sessionId }) => helpers(sessionId).say("An old message."),
  async "session/prompt"({ sessionId, prompt }) {
    const named = helpers(sessionId);
    const run = new Function(...Object.keys(named), `return (async () => { ${prompt[0].text} })()`);
    const result = await run(...Object.values(named));
    if (result !== undefined) named.say(JSON.stringify(result));
    return { stopReason: "end_turn" };
  },
};

console.log("A banner, which is no JSON.");
createInterface({ input: process.stdin }).on("line", async (line) => {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  if (!method) return waiting.get(id)(message);
  if (id === undefined) return;
  state.calls.push([method, params.modeId ?? params.value].join(" ").trim());
  try {
    send({ id, result: (await methods[method]?.(params)) ?? {} });
  } catch (error) {
    send({ id, error: { code: -32603, message: "Internal error", data: { details: error.message } } });
  }
});
