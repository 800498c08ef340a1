import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { faults } from "../../support/model/server.ts";
import claude, { subscriber } from "../programs/claude.ts";
import codex from "../programs/codex.ts";
import { bareAdapter } from "./adapter.ts";
import { delegates, inOrder, remembers } from "./scripts.ts";

const DONE = { text: "Done." };
const ERRAND = "Count the herons.";
const isHelper = ({ prompt }) => prompt.includes(ERRAND);
const getGoal = {
  name: "get_goal",
  description: "Reads the goal.",
  parameters: { type: "object", properties: {}, required: [] },
  call: async () => "Feed the heron.",
};

describe.each([codex, claude])("$name's adapter, on a scripted model", (fixture) => {
  test("counts a request before its tool has finished, also in a resumed conversation", async () => {
    const agent = await bareAdapter(fixture, inOrder(DONE, { shell: "sleep 600" }));
    await agent.turn();
    const outcome = await agent.turn({ conversation: agent.same(), stopOn: ({ type }) => type === "usage" });
    expect(outcome).toEqual({ kind: "stopped" });
    expect(agent.model.requests).toHaveLength(2);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("stops a subagent that runs away", async () => {
    const worker = inOrder(delegates(fixture, ERRAND), DONE);
    const agent = await bareAdapter(fixture, async (request) => {
      await delay(250);
      return isHelper(request) ? { shell: "true" } : worker(request);
    });
    const outcome = await agent.turn({ stopOn: () => agent.usage().filter(({ subagent }) => subagent).length === 2 });
    expect(outcome).toEqual({ kind: "stopped" });
    expect(agent.model.requests.filter(isHelper).length).toBeLessThanOrEqual(3);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("counts the agent's own compaction", async () => {
    const huge = { text: "That was long.", usage: { input: 990_000 } };
    const agent = await bareAdapter(fixture, inOrder(DONE, huge, { text: "<summary>Short.</summary>" }, DONE));
    await agent.turn();
    await agent.turn({ conversation: agent.same() });
    expect(await agent.turn({ conversation: agent.same() })).toEqual({ kind: "finished", message: "Done." });
    expect(agent.model.requests).toHaveLength(4);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test.each([true, false])("reads but does not write in a fork (sandbox: %s)", async (sandbox) => {
    const read = ({ wire }) =>
      wire === "messages"
        ? { tool: "Read", input: { file_path: join(agent.cwd, "answer.txt") } }
        : { shell: "cat answer.txt" };
    const agent = await bareAdapter(fixture, inOrder(DONE, read, { shell: "touch planted" }, DONE), { sandbox });
    await agent.turn();
    const outcome = await agent.turn({ role: "side", conversation: agent.same(true), scope: agent.readOnlyScope });
    expect(outcome).toMatchObject({ kind: "finished" });
    const last = agent.model.requests.at(-1);
    expect(remembers(last, "Done.")).toBe(true);
    expect(last.results[0]).toContain("broken");
    expect(existsSync(join(agent.cwd, "planted"))).toBe(false);
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("keeps its final message when it is steered during it", async () => {
    let steer = null;
    async function overheard() {
      steer("Wrap up now.");
      await delay(300);
      return DONE;
    }
    const agent = await bareAdapter(fixture, inOrder({ shell: "true" }, overheard, { text: "Wrapped up." }));
    const outcome = await agent.turn({ onSteer: (listener) => (steer = listener) });
    expect(outcome).toEqual({ kind: "finished", message: "Done.\n\nWrapped up." });
    expect(agent.counted()).toEqual(agent.model.billed());
  });

  test("reaches the goal tools past the user's proxy", async () => {
    const proxy = await bareAdapter(fixture, () => DONE);
    const env = { HTTP_PROXY: proxy.model.url, http_proxy: proxy.model.url };
    const agent = await bareAdapter(fixture, inOrder({ tool: "get_goal" }, DONE), { env });
    expect(await agent.turn({ tools: [getGoal] })).toMatchObject({ kind: "finished" });
    expect(agent.model.requests[1].results[0]).toContain("Feed the heron.");
  });

  test("does not sleep on a rate limit of hours", async () => {
    const error = { status: 429, message: "Slow down.", headers: { "retry-after": "7200" } };
    const agent = await bareAdapter(fixture, () => ({ error }));
    expect((await agent.turn()).failure.kind).toMatch(/transient|usage_limit/);
  });

  test("reports a provider that cannot be reached as a passing fault", async () => {
    const agent = await bareAdapter(fixture, () => ({ drop: true }));
    const config = join(agent.home, ".codex/config.toml");
    // The provider's table is the file's last. Codex's own retries would take 25 seconds.
    if (fixture === codex) appendFileSync(config, "\nrequest_max_retries = 0\nstream_max_retries = 1\n");
    expect(await agent.turn()).toMatchObject({ failure: { kind: "transient" } });
  });

  test("reports a lost conversation", async () => {
    const agent = await bareAdapter(fixture, () => DONE);
    const conversation = { id: "019b0000-0000-7000-8000-000000000000", fork: false };
    expect(await agent.turn({ conversation })).toMatchObject({ failure: { kind: "context" } });
  });

  test("says how to install a missing program", async () => {
    const agent = await bareAdapter(fixture, () => DONE, { env: { PATH: "/nowhere" }, sandbox: false });
    const failure = { kind: "missing", message: expect.stringContaining("npm install -g") };
    expect(await agent.turn()).toEqual({ kind: "failed", failure });
  });

  test("spends one request on a spent quota, and knows when it comes back", async () => {
    const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 7_200_000;
    const agent = await bareAdapter(fixture === claude ? subscriber : fixture, (request) =>
      faults.usageLimit(request, resetsAt),
    );
    expect(await agent.turn()).toMatchObject({ failure: { kind: "usage_limit", retryAt: resetsAt } });
    expect(agent.model.requests).toHaveLength(1);
  });
});

test("Codex's settings are left as they were, and its older models get the goal tools too", async () => {
  const agent = await bareAdapter(codex, inOrder({ tool: "get_goal" }, DONE), { model: "gpt-5.5" });
  const settings = () => readFileSync(join(agent.home, ".codex/config.toml"), "utf8");
  const before = settings();
  await agent.turn({ tools: [getGoal] });
  await agent.turn({ tools: [getGoal], conversation: agent.same() });
  expect(agent.model.requests[1].results[0]).toContain("Feed the heron.");
  expect(settings()).toBe(before);
});

test("Codex takes its key from CODEX_API_KEY without saving it, and with no login says how to log in", async () => {
  async function attempt(env) {
    const agent = await bareAdapter(codex, () => DONE, { env });
    const path = join(agent.home, ".codex/config.toml");
    writeFileSync(path, readFileSync(path, "utf8").replace(/env_key = .*/, "requires_openai_auth = true"));
    return { ...agent, outcome: await agent.turn() };
  }
  const keyed = await attempt({ CODEX_API_KEY: "made-up-too" });
  expect(keyed.model.requests[0].headers.authorization).toBe("Bearer made-up-too");
  expect(existsSync(join(keyed.home, ".codex/auth.json"))).toBe(false);
  const { outcome } = await attempt({});
  expect(outcome.failure).toEqual({ kind: "auth", message: expect.stringContaining("codex login") });
});

test("a command that Codex left running outlives its turn, and the conversation goes on after it", async () => {
  const cmd = "until [ -e go ]; do sleep 0.1; done; touch built";
  const agent = await bareAdapter(codex, inOrder({ tool: "exec_command", input: { cmd, yield_time_ms: 250 } }, DONE));
  async function beforeSweep() {
    writeFileSync(join(agent.cwd, "go"), "");
    await expect.poll(() => existsSync(join(agent.cwd, "built")), { timeout: 30_000 }).toBe(true);
    await delay(500);
  }
  expect(await agent.turn({ beforeSweep })).toEqual({ kind: "finished", message: "Done." });
  expect(agent.model.requests).toHaveLength(2);
  await agent.turn({ conversation: agent.same() });
  expect(remembers(agent.model.requests[2], "Done.")).toBe(true);
  expect(agent.counted()).toEqual(agent.model.billed());
});

test("Codex's reviewer starts none of the user's MCP servers", async () => {
  const agent = await bareAdapter(codex, () => DONE, { sandbox: false });
  const started = join(agent.cwd, "started");
  appendFileSync(
    join(agent.home, ".codex/config.toml"),
    `\n[mcp_servers.own]\ncommand = "touch"\nargs = ["${started}"]\n`,
  );
  expect(await agent.turn({ role: "review" })).toMatchObject({ kind: "finished" });
  expect(existsSync(started)).toBe(false);
  await agent.turn();
  expect(existsSync(started)).toBe(true);
});

test.each([
  [codex.name, codex, "AGENTS.md"],
  [claude.name, claude, "CLAUDE.md"],
])("%s still reads the project's instructions", async (_, fixture, file) => {
  const agent = await bareAdapter(fixture, () => DONE);
  writeFileSync(join(agent.cwd, file), "Never wake the heron.\n");
  await agent.turn();
  expect(agent.model.requests[0].text).toContain("Never wake the heron.");
});
