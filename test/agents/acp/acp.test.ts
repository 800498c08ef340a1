import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { acpAgent } from "../../../src/agents/acp/index.ts";
import { eventually, isAlive } from "../../process/support.ts";
import { scratchDir, writeFiles } from "../../support/scratch.ts";
import { commandSpec, turns } from "../support.ts";

function standIn({ model = null, ...traits } = {}) {
  const args = [join(import.meta.dirname, "stand-in.ts"), JSON.stringify(traits)];
  const agent = turns(acpAgent(commandSpec("exec node", { protocol: "acp", args, model })));
  const value = async (prompt, more = {}) => JSON.parse((await agent.turn({ prompt, ...more })).message);
  return { ...agent, value };
}

test("chunks become whole messages, calls become events, and the last message is the final one", async () => {
  const agent = standIn();
  const prompt = `say("Let me "); say("look.");
    update({ sessionUpdate: "tool_call", toolCallId: "1", title: "Bash", kind: "execute", status: "pending" });
    update({ sessionUpdate: "tool_call_update", toolCallId: "1", rawInput: { command: "ls" } });
    const content = [{ type: "content", content: { type: "text", text: "no" } }];
    update({ sessionUpdate: "tool_call_update", toolCallId: "1", status: "failed", content });
    say("Done.");`;

  expect(await agent.turn({ prompt })).toEqual({ kind: "finished", message: "Done." });
  expect(agent.events.filter(({ type }) => type !== "alive")).toEqual([
    { type: "conversation", id: expect.any(String) },
    { type: "text", text: "Let me look." },
    { type: "tool", id: "1", name: "execute", summary: "ls" },
    { type: "tool_result", id: "1", failed: true, output: "no" },
    { type: "text", text: "Done." },
  ]);
});

test("unknown and broken updates are passed over in silence, and an unknown request is refused", async () => {
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => printed.mockRestore());
  const prompt = `update({ sessionUpdate: "novel" }); update(null); update({ sessionUpdate: "agent_message_chunk" });
    return (await ask("vendor/ask_question", {})).error.code;`;

  expect(await standIn().value(prompt)).toBe(-32601);
  expect(printed).not.toHaveBeenCalled();
});

test("a worker is allowed all, once; a reviewer only reads, in a mode that asks", async () => {
  const availableModes = ["auto", "approve"].map((id) => ({ id, name: id }));
  const agent = standIn({ session: { modes: { currentModeId: "auto", availableModes } } });
  const prompt = `update({ sessionUpdate: "tool_call", toolCallId: "told", title: "Read", kind: "read" });
    const calls = [{ toolCallId: "told" }, { toolCallId: "a", kind: "edit" }, { toolCallId: "b" }];
    return [...await Promise.all(calls.map(permit)), state.calls.at(-2)];`;

  expect(await agent.value(prompt)).toEqual(["allow_once", "allow_once", "allow_once", "session/new"]);
  const careful = ["allow_once", "reject_once", "reject_once", "session/set_mode approve"];
  expect(await agent.value(prompt, { role: "review" })).toEqual(careful);
  expect(await agent.value(prompt, { role: "side" })).toEqual(careful);
});

test("Goalpost reads for it only inside the workspace", async () => {
  const agent = standIn();
  const outside = join(scratchDir({ secret: "secret" }), "secret");
  writeFiles(agent.dir, { notes: "1\n2\n3\n4" });
  symlinkSync(outside, join(agent.dir, "link"));
  const prompt = `const read = async (path) => (await ask("fs/read_text_file", { path, line: 2, limit: 2 })).result ?? null;
    return Promise.all(${JSON.stringify([join(agent.dir, "notes"), outside, join(agent.dir, "link"), agent.dir])}.map(read));`;

  expect(await agent.value(prompt)).toEqual([{ content: "2\n3" }, null, null, null]);
});

test("an agent that takes no HTTP server gets the goal tools on standard streams", async () => {
  const parameters = { type: "object", properties: {}, required: [] };
  const tools = [{ name: "get_goal", description: "The goal", parameters, call: async () => "Ship it" }];

  expect(await standIn().value('return callTool("get_goal")', { tools })).toBe("Ship it");
});

test("the model is chosen by its name", async () => {
  const options = [{ group: "all", name: "All", options: [{ value: "b-2", name: "Big" }] }];
  const option = { type: "select", id: "model", name: "Model", category: "model", currentValue: "s-1", options };

  const calls = await standIn({ model: "Big", session: { configOptions: [option] } }).value("return state.calls");
  expect(calls).toContain("session/set_config_option b-2");
});

test("the process outlives a sweep; after a crash the conversation is loaded, and its replay is not shown", async () => {
  const agent = standIn({ initialize: { agentCapabilities: { loadSession: true } } });
  const pid = await agent.value("return state.pid");
  await agent.scope.sweep();
  expect(await agent.value("return state.pid", { conversation: agent.same() })).toBe(pid);

  const crash = await agent.turn({ prompt: 'console.error("Out of cheese"); process.exit(3)' });
  expect(crash.failure).toEqual({ kind: "other", message: "custom exited with code 3: Out of cheese" });
  expect(await agent.value("return state.calls", { conversation: agent.same() })).toContain("session/load");
  expect(JSON.stringify(agent.events)).not.toContain("An old message.");
});

test("a conversation that it cannot load is a lost context", async () => {
  const outcome = await standIn().turn({ conversation: { id: "old", fork: false } });
  expect(outcome).toMatchObject({ kind: "failed", failure: { kind: "context" } });
});

test("an error is classified by its details", async () => {
  const outcome = await standIn().turn({ prompt: 'throw new Error("You have hit your usage limit")' });
  expect(outcome).toMatchObject({ kind: "failed", failure: { kind: "usage_limit" } });
});

test("an agent that ignores a cancel is ended", async () => {
  const agent = standIn();
  const pid = await agent.value("return state.pid");

  const outcome = await agent.turn({
    prompt: 'say("x"); await new Promise(() => {})',
    stopOn: ({ type }) => type === "alive",
  });
  expect([outcome, isAlive(pid)]).toEqual([{ kind: "stopped" }, false]);
});

test("an agent that goes to work between turns is ended", async () => {
  const wake = 'process.on("SIGUSR2", () => update({ sessionUpdate: "tool_call", toolCallId: "1", title: "Edit" }))';
  const pid = await standIn().value(`${wake}; return state.pid`);
  expect(isAlive(pid)).toBe(true);

  process.kill(pid, "SIGUSR2");
  await eventually(() => !isAlive(pid));
});

test("a command that is missing, or never answers, does not hold the turn", async () => {
  const run = (command, more = {}) => turns(acpAgent(commandSpec(command))).turn(more);

  expect(await run("no-such-agent")).toMatchObject({ kind: "failed", failure: { kind: "missing" } });
  expect(await run("sleep 600", { signal: AbortSignal.timeout(500) })).toEqual({ kind: "stopped" });
});
