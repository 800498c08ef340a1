import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FLAT_BILL, faults, steps, sumTokens } from "../../support/model/server.ts";
import { initRepo } from "../../support/scratch.ts";
import { bench, KEY, WIRES } from "./bench.ts";

const DONE = { text: "Done." };

describe.each(Object.keys(WIRES))("on a scripted model's %s API", (wire) => {
  test("edits a file, and reports exactly what each request was billed", async () => {
    const edit = { tool: "edit", input: { path: "a.txt", old: "broken", new: "fixed" } };
    const agent = await bench(steps(edit, { shell: "cat a.txt" }, DONE), { wire, files: { "a.txt": "broken\n" } });
    const { outcome, of } = await agent.turn();

    expect(outcome).toEqual({ kind: "finished", message: "Done." });
    expect(agent.model.requests.map((request) => request.wire)).toEqual([wire, wire, wire]);
    expect(agent.model.requests[2].results).toEqual(["Edited a.txt.", "fixed"]);
    expect(of("usage").map(({ tokens }) => tokens)).toEqual([FLAT_BILL, FLAT_BILL, FLAT_BILL]);
  });

  test("recovers from broken JSON, wrong arguments and an unknown tool", async () => {
    const script = steps(
      { tool: "write", input: '{"path": "a.txt", "content": "half of i' },
      { tool: "write", input: { file: "a.txt" } },
      { tool: "conjure", input: {} },
      DONE,
    );
    const agent = await bench(script, { wire, files: { "a.txt": "whole" } });
    const { outcome, of } = await agent.turn();

    expect(outcome.kind).toBe("finished");
    expect(of("tool_result").map(({ failed }) => failed)).toEqual([true, true, true]);
    expect(agent.model.requests[3].results[2]).toContain("read, search, write, edit, shell");
    expect(agent.read("a.txt")).toBe("whole");
  });

  test.each(["usage", "tool", "tool_result"])("makes no request after a stop during a %s event", async (type) => {
    const agent = await bench(steps({ shell: "true" }), { wire });
    const { outcome } = await agent.turn({ onEvent: (event, { stop }) => event.type === type && stop() });
    expect(outcome).toEqual({ kind: "stopped" });
    expect(agent.model.requests).toHaveLength(1);
  });

  test.each([
    ["auth", faults.badKey],
    ["transient", faults.rateLimit],
    ["transient", faults.serverError],
    ["transient", () => ({ drop: true })],
    ["usage_limit", (request) => faults.usageLimit(request, Date.now() + 7_200_000)],
    ["context", faults.overflow],
  ])("fails as %s after one request (%#)", async (kind, script) => {
    const agent = await bench(script, { wire });
    const { outcome, of } = await agent.turn();
    expect(outcome).toMatchObject({ kind: "failed", failure: { kind } });
    expect(agent.model.requests).toHaveLength(1);
    expect(of("usage")).toEqual([]);
  });

  test("summarises a context that fills in the middle of a turn, and keeps the prompt word for word", async () => {
    const agent = await bench(
      ({ tools, text, results }) => {
        if (tools.length === 0) return { text: "Notes: the heron is fed." };
        if (text.includes("the heron is fed")) return DONE;
        return { shell: `echo step ${results.length}`, usage: { input: 3000 * (results.length + 1) } };
      },
      { wire, args: ["--context-window", "12k"] },
    );
    const { outcome, of } = await agent.turn({ prompt: "Feed the birds." });

    expect(outcome).toEqual({ kind: "finished", message: "Done." });
    expect(agent.model.requests).toHaveLength(5);
    expect(agent.model.requests[4].prompt).toMatch(/step 2.*Feed the birds\.$/s);
    expect(agent.model.requests[4].raw).not.toContain("step 0");
    expect(sumTokens(of("usage").map(({ tokens }) => tokens))).toEqual(agent.model.billed());
    expect(of("usage").filter(({ aggregate }) => aggregate)).toHaveLength(1);
  });

  test("keeps the key from commands, the model's context, events and the saved conversation", async () => {
    const script = steps({ shell: "env" }, { tool: "read", input: { path: ".env" } }, { shell: "cat .env" }, DONE);
    const agent = await bench(script, { wire, files: { ".env": `SECRET=${KEY}\n` } });
    const { events, of } = await agent.turn({ prompt: `The check printed ${KEY}.` });

    expect(of("tool_result")[0].output).toContain("GOAL_TURN=1");
    expect(of("tool_result")[0].output).not.toContain("_API_KEY");
    expect(of("tool_result")[1].output).toBe("SECRET=[provider key hidden]");
    expect(JSON.stringify([events, agent.saved(), agent.model.requests.map(({ raw }) => raw)])).not.toContain(KEY);
    expect(JSON.stringify(agent.model.requests[0].headers)).toContain(KEY);
  });
});

test("summarises and goes on when the window is smaller than it was told", async () => {
  const agent = await bench((request) => {
    if (request.tools.length === 0) return { text: "Notes: half done." };
    if (request.text.includes("half done")) return DONE;
    return request.results.length < 2 ? { shell: "echo step" } : faults.overflow(request);
  });
  expect((await agent.turn()).outcome).toEqual({ kind: "finished", message: "Done." });
});

test("drops a request that hangs when it is stopped", async () => {
  const stop = new AbortController();
  const agent = await bench(() => {
    stop.abort();
    return { hang: true };
  });
  expect((await agent.turn({ signal: stop.signal })).outcome).toEqual({ kind: "stopped" });
});

test.each([
  ["tool", steps({ shell: "true" }, DONE)],
  ["text", steps(DONE)],
])("hears a message that comes during a %s event, in the same turn", async (type, script) => {
  const agent = await bench((request) =>
    request.prompt === "Mind the heron." ? { text: "Minded." } : script(request),
  );
  const onEvent = (event, { steer }) => event.type === type && event.text !== "Minded." && steer("Mind the heron.");
  expect((await agent.turn({ onEvent })).outcome).toEqual({ kind: "finished", message: "Minded." });
});

test("ends the turn of a model that goes round in circles", async () => {
  const agent = await bench(({ results }) => ({ shell: results.length % 2 ? "echo tick" : "echo tock" }));
  expect((await agent.turn()).outcome).toEqual({ kind: "finished", message: "" });
  expect(agent.model.requests).toHaveLength(10);
  expect(agent.model.requests[4].results[3]).toContain("nothing new");
});

test("estimates the tokens of a server that reports none, and says so", async () => {
  const agent = await bench(steps(DONE), { bill: () => ({ input: 0, cached: 0, cacheWrite: 0, output: 0 }) });
  const { of } = await agent.turn();
  expect(of("usage")[0].tokens.input).toBeGreaterThan(200);
  expect(of("warning")[0].text).toContain("estimated");
});

test("passes calls on to the goal tools", async () => {
  const parameters = { type: "object", properties: { status: { type: "string" } }, required: ["status"] };
  const tools = [{ name: "update_goal", description: "Claim.", parameters, call: async ({ status }) => `${status}?` }];
  const agent = await bench(steps({ tool: "update_goal", input: { status: "complete" } }, DONE));
  await agent.turn({ tools });
  expect(agent.model.requests[1].results).toEqual(["complete?"]);
});

test.each(["review", "side"])("cannot write in the %s role", async (role) => {
  const write = { tool: "write", input: { path: "a.txt", content: "changed" } };
  const agent = await bench(steps(write, { tool: "shell", input: { command: "rm a.txt" } }, DONE), {
    files: { "a.txt": "kept" },
  });
  await agent.turn({ role });
  expect(agent.model.requests[0].tools.map(({ name }) => name)).toEqual(["read", "search"]);
  expect(agent.read("a.txt")).toBe("kept");
});

test("gives the worker each AGENTS.md down from the repository's root, and the reviewer none", async () => {
  const files = { "AGENTS.md": Buffer.from("\uFEFFUse tabs.", "utf16le"), "app/agents.md": "Use pnpm." };
  const agent = await bench(steps(DONE), { files });
  const cwd = join(initRepo(agent.dir), "app");
  await agent.turn({ cwd });
  await agent.turn({ cwd, role: "review" });
  expect(agent.model.requests[0].text).toMatch(/Use tabs\..*Use pnpm\./s);
  expect(agent.model.requests[1].text).not.toContain("Use tabs.");
});
