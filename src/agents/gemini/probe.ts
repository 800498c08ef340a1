/** The fields that Gemini CLI's and Qwen Code's telemetry guides list for `api_response` and `api_error`. */
export interface ApiEvent {
  model?: string;
  auth_type?: string;
  role?: string;
  prompt_id?: string;
  subagent_name?: string;
  input_token_count?: number;
  cached_content_token_count?: number;
  output_token_count?: number;
  total_token_count?: number;
  status_code?: number | string;
}

export type Note =
  | { goalpost: "ready" }
  | { goalpost: "response"; number: number; event: ApiEvent }
  | { goalpost: "error"; message: string; headers: Record<string, string>; event: ApiEvent };

/** The file, beside the probe, in which Goalpost answers a response. */
export interface Answer {
  number: number;
  /** The turn's variables, or null once the turn is over. */
  variables: object | null;
  /** The program is about to be ended, and must start no request. */
  ending?: boolean;
}

/**
 * Node loads this into Gemini CLI, or into Qwen Code, which descends from it. Their protocol leaves out subagents and
 * side requests, and their telemetry comes seconds late, so this listens where both add up their own statistics. After
 * each response it holds the program until Goalpost has counted it.
 */
export const PROBE = `
import { subscribe } from "node:diagnostics_channel";
import EventEmitter from "node:events";
import { readFileSync } from "node:fs";

const { GOAL_ANSWER_FILE: answerFile, GOAL_NODE_OPTIONS: nodeOptions } = process.env;
const PATIENCE_MS = 600_000;
let count = 0;
let refusal = {};

// Gemini CLI diverts \`process.stdout.write\`; the stream's own method keeps a note in order with its messages.
const note = (value) => Object.getPrototypeOf(process.stdout).write.call(process.stdout, JSON.stringify(value) + "\\n");

const readAnswer = () => JSON.parse(readFileSync(answerFile, "utf8"));

function awaitAnswer(number) {
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0, nap = 1; waited < PATIENCE_MS; waited += nap, nap = Math.min(nap + 1, 200)) {
    Atomics.wait(sleeper, 0, 0, nap);
    const answer = readAnswer();
    if (answer.number >= number) return answer.variables;
  }
}

function report(whole) {
  // Qwen Code replays the statistics of a conversation that it resumes.
  if (Date.parse(whole["event.timestamp"]) < performance.timeOrigin) return;
  const wanted = ([key]) => /^(model|auth_type|role|prompt_id|subagent_name|status_code|.*_token_count)$/.test(key);
  const event = Object.fromEntries(Object.entries({ ...whole, ...whole.usage }).filter(wanted));
  if (whole["event.name"].endsWith("api_error")) {
    const headers = refusal.status === event.status_code ? refusal.headers : undefined;
    note({ goalpost: "error", message: whole.error_message ?? whole.error ?? "", headers: headers ?? {}, event });
  } else if (whole["event.name"].endsWith("api_response")) {
    note({ goalpost: "response", number: ++count, event });
    Object.assign(process.env, awaitAnswer(count) ?? process.exit(0));
  }
}

function keepRefusal({ response: { statusCode: status, headers: raw } }) {
  if (status < 400 || !Array.isArray(raw)) return;
  const pairs = raw.flatMap((name, at) => (at % 2 === 0 && /^retry-after/i.test(name) ? [[name, String(raw[at + 1])]] : []));
  refusal = { status, headers: Object.fromEntries(pairs) };
}

// It takes its time over a SIGTERM, and would tell the model that its command was killed.
function exitIfEnding() {
  if (readAnswer().ending) process.exit(0);
}

const init = EventEmitter.init;
EventEmitter.init = function (...args) {
  if (this.constructor.name.endsWith("UiTelemetryService")) {
    EventEmitter.init = init;
    // The commands that the agent runs get the user's own options.
    if (nodeOptions) process.env.NODE_OPTIONS = nodeOptions;
    else delete process.env.NODE_OPTIONS;
    // A note must be out before the program is held.
    process.stdout._handle?.setBlocking?.(true);
    subscribe("undici:request:headers", keepRefusal);
    for (const channel of ["undici:request:create", "http.client.request.created"]) subscribe(channel, exitIfEnding);
    const addEvent = this.addEvent;
    this.addEvent = (event, ...rest) => {
      addEvent.call(this, event, ...rest);
      report(event);
    };
    note({ goalpost: "ready" });
  }
  return init.apply(this, args);
};
`;
