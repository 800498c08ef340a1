import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import type { Tokens } from "../../../src/goal/records.ts";
import { chat } from "./chat.ts";
import { gemini } from "./gemini.ts";
import { messages } from "./messages.ts";
import { responses } from "./responses.ts";
import { toolCall } from "./tool-calls.ts";
import type { Answer, Conversation, ModelRequest, Reply, Script, Wire } from "./types.ts";

export { faults } from "./faults.ts";
export { findTool } from "./tool-calls.ts";
export type { ModelRequest, Reply, Script } from "./types.ts";

/** What each request costs unless `bill` or the reply says otherwise. */
export const FLAT_BILL: Tokens = { input: 1000, cached: 400, cacheWrite: 0, output: 100 };

interface Options {
  bill?(request: ModelRequest, answer: Pick<Answer, "text" | "call">): Tokens;
}

/** A model on loopback that speaks four providers' APIs and answers as the script says. */
export async function startModel(script: Script, { bill = () => FLAT_BILL }: Options = {}) {
  const requests: ModelRequest[] = [];

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const path = new URL(incoming.url, "http://localhost").pathname;
    const raw = await readText(incoming);
    const wire = [responses, chat, messages, gemini].find((candidate) => candidate.path.test(path));
    if (!wire || incoming.method !== "POST") return sendJson(response, 404, { error: { message: `No ${path} here.` } });

    const conversation = wire.read(JSON.parse(raw), path);
    const arrival = { raw, headers: incoming.headers, at: performance.now(), answeredAt: null, billed: null };
    const request: ModelRequest = { wire: wire.name, ...conversation, ...digest(conversation), ...arrival };
    requests.push(request);

    const reply = await script(request);
    if (reply.hang || response.destroyed) return;
    request.answeredAt = performance.now();
    if (reply.drop) return response.destroy();
    if (reply.error) return sendJson(response, reply.error.status, wire.error(reply.error), reply.error.headers);

    const id = randomUUID().replaceAll("-", "").slice(0, 24);
    const call = toolCall(request, reply);
    const content = { text: reply.text ?? "", call: call && { ...call, id: `call_${id}` } };
    request.billed = { ...bill(request, content), ...reply.usage };
    const answer = { id, model: request.model, ...content, tokens: request.billed };
    return request.stream ? sendEvents(response, wire, answer) : sendJson(response, 200, wire.whole(answer));
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error) => {
      if (!incoming.complete) return;
      console.error("The scripted model failed:", error);
      sendJson(response, 400, { error: { message: `The scripted model failed: ${error}` } });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    /** The origin, with no `/v1`. */
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** The sum of all bills so far. */
    billed: (): Tokens => sumTokens(requests.flatMap(({ billed }) => billed ?? [])),
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

/** A script that gives the nth reply to the nth request of each turn, and the last one from then on. */
export function steps(...replies: Reply[]): Script {
  return ({ results }) => replies[Math.min(results.length, replies.length - 1)];
}

export function sumTokens(bills: Tokens[]): Tokens {
  const sum = (key: keyof Tokens) => bills.reduce((total, tokens) => total + tokens[key], 0);
  return { input: sum("input"), cached: sum("cached"), cacheWrite: sum("cacheWrite"), output: sum("output") };
}

function digest({ messages }: Conversation) {
  // Agents put notes of their own in the user's role.
  const spoken = messages.filter(
    ({ role, text }) =>
      role !== "system" && !(role === "user" && /^\s*<system-reminder>.*<\/system-reminder>\s*$/s.test(text)),
  );
  const end = spoken.findLastIndex(({ role }) => role === "user") + 1;
  const start = spoken.slice(0, end).findLastIndex(({ role }) => role !== "user") + 1;
  const texts = (list) => list.map(({ text }) => text);
  return {
    text: texts(messages).join("\n"),
    prompt: texts(spoken.slice(start, end)).join("\n"),
    results: texts(spoken.slice(end).filter(({ role }) => role === "tool")),
  };
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendEvents(response: ServerResponse, wire: Wire, answer: Answer) {
  const frames = wire.events(answer).map((event) => {
    const name = event.type ? `event: ${event.type}\n` : "";
    return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { "content-type": "text/event-stream" }).end(frames.join(""));
}
