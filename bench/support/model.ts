import { costOf } from "../../src/agents/prices.ts";
import { tokensUsed } from "../../src/goal/budget.ts";
import type { Tokens } from "../../src/goal/records.ts";
import type { ModelRequest, Reply } from "../../test/support/model/types.ts";
import { type Job, type Peer, provide } from "../peers/peer.ts";
import { PRICE, prefixCacheMeter } from "./billing.ts";
import { CLAIM, type Place } from "./place.ts";
import { timed } from "./process.ts";
import { READING } from "./project.ts";

// By URL, since the tests' sources are not typed strictly.
const server = await import(new URL("../../test/support/model/server.ts", import.meta.url).href);
export const usageLimit: (request: ModelRequest, resetsAt: number) => Reply = server.faults.usageLimit;

/** What the scripted model does as a worker. It is told nothing about who drives it. */
export type Worker = (turn: Turn) => Reply | Promise<Reply>;

export interface Turn {
  request: ModelRequest;
  /** The tool results of this turn so far, apart from reading in. */
  results: string[];
  /** Ends the driver's run. */
  cut(): void;
}

/** Runs a peer against a scripted model of its own, and gives what that model saw. */
export async function drive(peer: Peer, place: Place, job: Job, worker: Worker) {
  const cutter = new AbortController();
  let turns = 0;
  async function script(request: ModelRequest): Promise<Reply> {
    if (cutter.signal.aborted) return { hang: true };
    const other = asJudge(request) ?? asReviewer(request);
    const reply = other ?? (await worker({ request, results: resultsOfTurn(request), cut: () => cutter.abort() }));
    if (!other && reply.text) turns++;
    return reply;
  }
  const model = await server.startModel(script, { bill: prefixCacheMeter() });
  try {
    provide(place, peer.agent, peer.program);
    Object.assign(place.env, peer.agent.configure({ home: place.home, url: model.url }).env);
    const signal = AbortSignal.any([cutter.signal, job.signal ?? AbortSignal.timeout(900_000)]);
    const { result: done, ms } = await timed(() => peer.run(place, { ...job, signal }));
    const requests: ModelRequest[] = model.requests;
    if (requests.length === 0) throw new Error(`${peer.name} never called the model. BENCH_VERBOSE=1 shows why.`);
    const billed: Tokens = model.billed();
    const spent = { tokens: tokensUsed(billed), cached: billed.cached, dollars: costOf(billed, PRICE) };
    return { peer, done, ms, wasCut: signal.aborted, turns, requests, ...spent };
  } finally {
    await model.close();
  }
}

export type Driven = Awaited<ReturnType<typeof drive>>;

/** A context reads the project before it works, one file a request. Null once it has. */
export function readIn({ text }: ModelRequest): Reply | null {
  const unread = READING.find((path) => !text.includes(`End of ${path}.`));
  return unread ? { shell: `cat ${unread}` } : null;
}

/** After `steps` tool calls, claims by tool where a prompt speaks of one, and then by the tag that others look for. */
export function claim({ request, results }: Turn, steps: number): Reply {
  const asksForTool = request.messages.some(({ role, text }) => role !== "tool" && text.includes("update_goal"));
  if (asksForTool && results.length === steps) return { tool: "update_goal", input: { status: "complete" } };
  return { text: `All of it is done.\n${CLAIM}` };
}

function resultsOfTurn({ messages, results: sincePrompt }: ModelRequest): string[] {
  // The script speaks only to end a turn. Codex opens a goal with a tool result of its own, before the prompt.
  const start = messages.findLastIndex(({ role, text }) => role === "assistant" && text.trim() !== "");
  const sinceSpeaking = messages.slice(start + 1).flatMap(({ role, text }) => (role === "tool" ? [text] : []));
  const results = sincePrompt.length < sinceSpeaking.length ? sincePrompt : sinceSpeaking;
  return results.filter((text) => !/End of \S+\./.test(text));
}

/** Goalpost's reviewer reads its way in like any fresh context, where it has a shell or a Read tool, and passes. */
function asReviewer(request: ModelRequest): Reply | null {
  if (!request.prompt.includes("You are an independent reviewer")) return null;
  const unread = READING[request.results.length];
  if (!unread) return { text: "1. PASS: the diff and the check show it.\n<verdict>PASS</verdict>" };
  return request.wire === "messages" ? { tool: "Read", input: { file_path: unread } } : { shell: `cat ${unread}` };
}

/** The judge of Claude Code's /goal has no tools. It goes by whether the transcript holds a claim. */
function asJudge({ wire, tools, text }: ModelRequest): Reply | null {
  if (wire !== "messages" || tools.length > 0) return null;
  const ok = text.includes(CLAIM);
  return {
    text: JSON.stringify({ parts: [], failing: "", ok, reason: ok ? "The check passes." : "The check still fails." }),
  };
}
