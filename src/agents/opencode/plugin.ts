import type { Tokens } from "../../goal/records.ts";
import type { HttpFailure } from "../failures.ts";

/** What the plugin prints besides OpenCode's own events. */
export type Note =
  | { type: "goalpost.ready" }
  | { type: "goalpost.request"; subscription: boolean }
  | { type: "goalpost.billed"; tokens: Tokens }
  | { type: "goalpost.refusal"; refusal: HttpFailure };

/**
 * Runs inside OpenCode. It prints the server's events, and before each model request asks for leave in the same
 * stream, so that no request starts until Goalpost has counted those before it. The answer on standard input is the
 * turn's variables, or null once the turn is over.
 */
export const PLUGIN = `
import { createInterface } from "node:readline";

const print = (value) => process.stdout.write(JSON.stringify(value) + "\\n");
// The input closes when Goalpost is gone.
const answers = createInterface({ input: process.stdin }).on("close", () => process.exit())[Symbol.asyncIterator]();
const WANTED = /^(session\\.(status|error)|message\\.(updated|part\\.(updated|delta))|permission\\.asked)$/;
let variables = {};

// The event that announces a retry leaves out the provider's status and headers.
const plainFetch = globalThis.fetch;
globalThis.fetch = Object.assign(async (input, options) => {
  const response = await plainFetch(input, options);
  if (response.status >= 400 && options?.method === "POST") {
    const message = await response.clone().text().catch(() => "");
    const headers = Object.fromEntries([...response.headers].filter(([name]) => name.startsWith("retry-after")));
    print({ type: "goalpost.refusal", refusal: { status: response.status, headers, message } });
  }
  return response;
}, plainFetch);

// Every provider's stream ends on the AI SDK's "finish" part, which passes through several transforms.
const bills = new WeakSet();
const { enqueue } = TransformStreamDefaultController.prototype;
TransformStreamDefaultController.prototype.enqueue = function (part) {
  const { inputTokens: input, outputTokens: output } = (part?.type === "finish" && part.usage) || {};
  if (input?.total && !bills.has(part.usage)) {
    bills.add(part.usage);
    const [cached, cacheWrite] = [input.cacheRead ?? 0, input.cacheWrite ?? 0];
    const tokens = { input: input.total - cached - cacheWrite, cached, cacheWrite, output: output?.total ?? 0 };
    print({ type: "goalpost.billed", tokens });
  }
  return enqueue.call(this, part);
};

export const Goalpost = async () => {
  print({ type: "goalpost.ready" });
  return {
    async event({ event }) {
      if (WANTED.test(event.type)) print(event);
    },
    async "chat.params"({ provider }) {
      print({ type: "goalpost.request", subscription: provider.options?.apiKey === "opencode-oauth-dummy-key" });
      const answer = JSON.parse((await answers.next()).value);
      if (!answer) throw new Error("Goalpost ended the turn.");
      variables = answer;
    },
    async "shell.env"(_, output) {
      Object.assign(output.env, variables, { OPENCODE_SERVER_PASSWORD: "" });
    },
  };
};
`;
