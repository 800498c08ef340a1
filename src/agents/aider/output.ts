import type { Failure, Tokens } from "../../goal/records.ts";
import type { AgentEvent, TurnOutcome } from "../agent.ts";
import { classifyText } from "../failures.ts";
import { followFile } from "../growing-file.ts";
import { isBriefRetry } from "../retries.ts";

const SAID = "ASSISTANT ";
const AFTER_REPLY = /^Tokens: [\d.k]+ sent, .* received\./;
const REQUESTED_MODEL = '    "model": "';
const OVERFLOW = /^Model .* has hit a token limit!/;
/** It would go on to wait for a login in the browser. */
const NO_KEY = "No LLM model was specified and no API keys were provided.";

/**
 * Reads one run. aider exits 0 whatever the provider says, and prints errors and the model's words alike,
 * so the words are taken from its history file, and a line is an error only while a request has gone unanswered.
 */
export function readRun(history: string, emit: (event: AgentEvent) => void, giveUp: () => void) {
  let reply: string[] = [];
  let inReply = false;
  let model: string | null = null;
  let message = "";
  let answered = false;
  /** Whether the lines are the model's own. */
  let quoting = false;
  let failure: Failure | undefined;
  let attempts = 0;
  let lastLine = "";

  const readOn = followFile(history, "start", (line) => {
    // A request is logged too, with the earlier replies in it.
    if (/^(TO LLM|LLM RESPONSE) /.test(line)) inReply = line.startsWith("LLM");
    else if (inReply && line.startsWith(SAID)) reply.push(line.slice(SAID.length));
  });

  function readReply() {
    readOn();
    if (reply.length === 0) return;
    message = reply.join("\n").trim();
    reply = [];
    emit({ type: "text", text: message });
  }

  function fail(found: Failure) {
    failure = found;
    if (isBriefRetry(found, ++attempts, 0)) emit({ type: "warning", text: found.message });
    else giveUp();
  }

  return {
    read(line: string): void {
      emit({ type: "alive" });
      if (line.trim()) lastLine = line;
      if (quoting) {
        quoting = !AFTER_REPLY.test(line);
        if (!quoting) readReply();
      } else if (line.startsWith("ModelResponse(")) {
        [answered, quoting, failure, attempts] = [true, true, undefined, 0];
        emit({ type: "usage", tokens: tokensIn(line), model });
      } else if (line.startsWith("kwargs:")) {
        answered = false;
      } else if (line.startsWith(REQUESTED_MODEL)) {
        model = line.slice(REQUESTED_MODEL.length).replace(/",?\s*$/, "");
      } else if (OVERFLOW.test(line) && !answered) {
        fail({ kind: "context", message: line });
      } else if (line.startsWith(NO_KEY) && !answered) {
        fail({ kind: "auth", message: NO_KEY });
      } else if (line.startsWith("litellm.") && !answered) {
        fail(classifyText(line));
      }
    },
    lastLine: () => lastLine,
    /** Undefined if the output does not say how the run went. */
    end(exitedWell: boolean): TurnOutcome | undefined {
      readReply();
      if (failure) return { kind: "failed", failure };
      return exitedWell && answered ? { kind: "finished", message } : undefined;
    },
  };
}

/** From the Python form of a response, in which the counts follow the model's words. */
function tokensIn(response: string): Tokens {
  const usage = response.slice(response.lastIndexOf("usage=Usage("));
  const count = (name: string) => Number(new RegExp(`\\b${name}=(\\d+)`).exec(usage)?.[1] ?? 0);
  const [cached, cacheWrite] = [count("cached_tokens"), count("cache_creation_input_tokens")];
  return {
    input: count("prompt_tokens") - cached - cacheWrite,
    cached,
    cacheWrite,
    output: count("completion_tokens"),
  };
}
