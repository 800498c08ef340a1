import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { bench } from "./bench.ts";

/** A scripted Chat Completions server that gives each request the next list of chunks. An unfinished reply hangs. */
async function streaming(replies, files) {
  const server = createServer((_, response) => {
    const chunks = replies.shift();
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(
      chunks.map((choice) => `data: ${JSON.stringify({ choices: [choice], usage: choice.usage })}\n\n`).join(""),
    );
    if (chunks.at(-1).finish_reason) response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return bench(null, { url: `http://127.0.0.1:${server.address().port}`, files });
}

const says = (content) => ({ delta: { content } });
const calls = (name, text) => ({ delta: { tool_calls: [{ index: 0, id: "1", function: { name, arguments: text } }] } });
const ends = (finish_reason, usage = { prompt_tokens: 10, completion_tokens: 5 }) => ({
  delta: {},
  finish_reason,
  usage,
});

test("a reply cut at the output limit is continued, twice at most", async () => {
  const agent = await streaming(["One.", "Two.", "Three.", "Four."].map((text) => [says(text), ends("length")]));
  expect((await agent.turn()).outcome).toEqual({ kind: "finished", message: "One.\nTwo.\nThree." });
});

test("a call cut at the output limit is not run", async () => {
  const cut = [calls("write", '{"path":"a.txt","content":"hal'), ends("length")];
  const agent = await streaming([cut, [says("Done."), ends("stop")]], { "a.txt": "whole" });
  expect((await agent.turn()).of("tool_result")).toMatchObject([{ output: expect.stringContaining("cut off") }]);
  expect(agent.read("a.txt")).toBe("whole");
});

test.each([
  [40_000, { cached: 50_000, least: 1, most: 100 }],
  [0, { cached: 0, least: 50_000, most: 50_100 }],
])("a request stopped midway is estimated by the last one, which had %d cached tokens", async (hits, expected) => {
  const usage = { prompt_tokens: 49_000, completion_tokens: 1000, prompt_tokens_details: { cached_tokens: hits } };
  const agent = await streaming([[calls("shell", '{"command":"true"}'), ends("tool_calls", usage)], [says("Well")]]);
  let deltas = -Infinity;
  const { outcome, of } = await agent.turn({
    onEvent({ type }, { stop }) {
      if (type === "tool_result") deltas = 0;
      // The first sign of life is the response's start, with no content yet.
      if (type === "alive" && ++deltas === 2) stop();
    },
  });

  const { cached, input } = of("usage")[1].tokens;
  expect(outcome).toEqual({ kind: "stopped" });
  expect(cached).toBe(expected.cached);
  expect(input).toBeGreaterThanOrEqual(expected.least);
  expect(input).toBeLessThanOrEqual(expected.most);
});
