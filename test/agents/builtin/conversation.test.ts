import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { steps } from "../../support/model/server.ts";
import { bench, WIRES } from "./bench.ts";

const script = steps({ text: "Looking.", shell: "echo 鹭" }, { text: "Done." });

describe.each(Object.keys(WIRES))("on a scripted model's %s API", (wire) => {
  test("a conversation resumes with the same prefix, and a fork leaves no trace in it", async () => {
    const agent = await bench(script, { wire });
    const { id } = await agent.turn({ prompt: "First." });
    const before = agent.model.requests.at(-1).messages;
    const fork = await agent.turn({ prompt: "An aside.", conversation: { id, fork: true } });
    expect(fork.id).not.toBe(id);
    expect(agent.model.requests.at(-1).text).toMatch(/First\..*An aside\./s);

    expect((await agent.turn({ prompt: "Second.", conversation: { id, fork: false } })).id).toBe(id);
    expect(agent.model.requests.at(-1).messages.slice(0, before.length)).toEqual(before);
    expect(agent.model.requests.at(-1).text).not.toContain("An aside.");
  });

  test("a conversation resumes from wherever a kill cut its file, with every call answered", async () => {
    const agent = await bench((request) => (request.text.includes("Go on.") ? { text: "On." } : script(request)), {
      wire,
    });
    const { id } = await agent.turn({ prompt: "First." });
    const file = join(agent.stateDir, readdirSync(agent.stateDir)[0]);
    const whole = readFileSync(file);
    const ends = [...whole.keys()].filter((at) => whole[at] === 10).map((at) => at + 1);
    expect(ends).toHaveLength(4);

    for (const cut of ends.flatMap((end) => [end - 1, end, end + 20]).slice(1)) {
      writeFileSync(file, whole.subarray(0, cut));
      for (const _ of ["once", "again"]) {
        const { outcome } = await agent.turn({ prompt: "Go on.", conversation: { id, fork: false } });
        expect(outcome, `cut at ${cut}`).toEqual({ kind: "finished", message: "On." });
      }
      const { text, messages } = agent.model.requests.at(-1);
      const answers = messages.filter(({ role }) => role === "tool").map((message) => message.text);
      expect(text).toContain("First.");
      expect(answers).toEqual(cut < ends[1] ? [] : [cut < ends[2] ? expect.stringContaining("Interrupted") : "鹭"]);
    }
  });
});

test("a missing or damaged conversation is a lost context, and costs no request", async () => {
  const agent = await bench(script);
  writeFileSync(join(agent.stateDir, "builtin-damaged.jsonl"), "not JSON\n");
  for (const id of ["missing", "damaged"]) {
    const { outcome } = await agent.turn({ conversation: { id, fork: false } });
    expect(outcome).toMatchObject({ kind: "failed", failure: { kind: "context" } });
  }
  expect(agent.model.requests).toEqual([]);
});

test("a message that comes as the turn is stopped is heard in the next", async () => {
  const agent = await bench(script);
  const { id } = await agent.turn({
    onEvent(event, { steer, stop }) {
      if (event.type !== "usage") return;
      steer("Mind the heron.");
      stop();
    },
  });
  await agent.turn({ conversation: { id, fork: false } });
  expect(agent.model.requests[1].text).toContain("Mind the heron.");
});
