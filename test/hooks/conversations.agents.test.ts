import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inOrder } from "../agents/conformance/scripts.ts";
import { CLAIM } from "../agents/conformance/trial.ts";
import { GOAL, until } from "../support/goal.ts";
import { inside, openCodeSession } from "./hosts.ts";

const CHECK = "grep -qx fixed answer.txt";
const TYPED = `Make answer.txt say fixed. --check '${CHECK}'`;
const FIX = [{ shell: "echo fixed > answer.txt" }, { text: CLAIM }];
const INTERRUPTED = { status: "paused", reason: "interrupted", turns: 1 };

const stopped = (host) => until(async () => (await host.status()).status !== "active");

function claudeSession(host) {
  const formats = ["--input-format", "stream-json", "--output-format", "stream-json"];
  const claude = host.launch(["-p", "--verbose", "--allowedTools", "Bash", ...formats]);
  return {
    say: (content) => claude.send({ type: "user", message: { role: "user", content } }),
    interrupt: () => claude.send({ type: "control_request", request_id: "x", request: { subtype: "interrupt" } }),
    answered: (count) => until(() => claude.lines.filter(({ type }) => type === "result").length === count),
  };
}

async function codexThread(host) {
  const codex = host.launch(["app-server"]);
  let count = 0;
  async function ask(method, params) {
    const id = ++count;
    codex.send({ id, method, params });
    const { result, error } = await until(() => codex.lines.find((line) => line.id === id && !line.method));
    expect(error).toBeUndefined();
    return result;
  }
  await ask("initialize", { clientInfo: { name: "trial", version: "1" }, capabilities: { experimentalApi: true } });
  const { thread, model } = await ask("thread/start", { approvalPolicy: "never", sandbox: "danger-full-access" });
  const threadId = thread.id;
  return {
    say: (text, mode = "default") =>
      ask("turn/start", {
        threadId,
        input: [{ type: "text", text }],
        collaborationMode: { mode, settings: { model } },
      }),
    interrupt: ({ turn }) => ask("turn/interrupt", { threadId, turnId: turn.id }),
    answered: (turns) => until(() => codex.lines.filter(({ method }) => method === "turn/completed").length === turns),
  };
}

test("claude: after an interrupt it answers the user freely, leaves others alone, and /goalpost goes on", async () => {
  const host = await inside("claude", inOrder({ hang: true }, { text: "Four." }, { text: "Hello." }, FIX));
  const session = claudeSession(host);
  session.say(`/goalpost ${TYPED}`);
  await until(() => host.asked.length === 1);
  session.interrupt();
  await session.answered(1);

  await host.type("Another conversation in the same folder.");
  expect(host.asked).toHaveLength(2);
  expect(await host.status()).toMatchObject({ status: "active", turns: 1 });

  session.say("Never mind that. Say hello.");
  await session.answered(2);
  expect(host.asked).toHaveLength(3);
  expect(await host.status()).toMatchObject(INTERRUPTED);

  session.say("/goalpost");
  await session.answered(3);
  expect(await host.status()).toMatchObject({ status: "complete", turns: 2 });
});

test("claude: an interrupt during the checks ends them, and pauses the goal", async () => {
  const host = await inside("claude", inOrder({ shell: "touch slow" }, { text: CLAIM }));
  const session = claudeSession(host);
  session.say("/goalpost Be slow. --check 'test -e slow && touch checking && sleep 600'");
  await until(() => host.has("checking"));
  session.interrupt();
  await until(async () => !(await host.status()).running);
  expect(await host.status()).toMatchObject(INTERRUPTED);
  expect(host.asked).toHaveLength(2);
});

test("claude: plan mode sets no goal", async () => {
  const host = await inside("claude", inOrder({ text: "A plan." }));
  expect(await host.type(`/goalpost ${TYPED}`, "--permission-mode", "plan")).toContain("Leave plan mode first");
  expect(host.asked).toHaveLength(0);
});

test("claude: the hooks stay out of a turn that Goalpost drives", async () => {
  const host = await inside("claude", inOrder({ text: CLAIM }, FIX));
  const { code, all } = await host.goal("run", "/goalpost Fix answer.txt.", "--agent", "claude", "--check", CHECK);
  expect(code, all).toBe(0);
  expect(await host.status()).toMatchObject({ status: "complete", turns: 2, hosted: false });
});

test("claude: a false claim through goal mcp is answered with the verdict", async () => {
  const claim = { tool: "update_goal", input: { status: "complete" } };
  const create = { tool: "create_goal", input: { objective: "Make answer.txt say fixed.", checks: [CHECK] } };
  const pause = { shell: `${process.execPath} ${GOAL} pause 2>&1` };
  const host = await inside("claude", inOrder(create, claim, pause, FIX[0], claim, { text: "Done." }));
  host.env.ENABLE_TOOL_SEARCH = "false";
  const servers = { mcpServers: { goalpost: { command: process.execPath, args: [GOAL, "mcp"] } } };
  await host.type("Set a goal.", "mcp__goalpost", "--mcp-config", JSON.stringify(servers));
  expect(host.asked[2].text).toContain("Your claim was refused");
  expect(host.asked[3].text).toContain("Only the user can pause");
  expect(await host.status(), (await host.goal("log")).all).toMatchObject({
    status: "complete",
    turns: 2,
    agent: "claude",
  });
  expect(host.reviews).toHaveLength(1);
});

test("codex: an interrupt pauses the goal, and $goalpost goes on", async () => {
  const host = await inside("codex", inOrder({ hang: true }, FIX));
  const thread = await codexThread(host);
  const turn = await thread.say(`$goalpost ${TYPED}`);
  await until(() => host.asked.length === 1);
  await thread.interrupt(turn);
  await thread.answered(1);
  await stopped(host);
  expect(await host.status()).toMatchObject(INTERRUPTED);
  await thread.say("$goalpost");
  await thread.answered(2);
  expect(await host.status()).toMatchObject({ status: "complete", turns: 2 });
});

test("codex: plan mode sets no goal", async () => {
  const host = await inside("codex", inOrder({ text: "A plan." }));
  const thread = await codexThread(host);
  await thread.say(`$goalpost ${TYPED}`, "plan");
  await thread.answered(1);
  expect(host.asked).toHaveLength(0);
});

test("codex: only Goalpost's hooks become trusted, and uninstalling gives the config back", async () => {
  const host = await inside("codex", inOrder({ text: "Hello." }));
  await host.goal("uninstall", "codex");
  const [config, hooks] = ["config.toml", "hooks.json"].map((name) => join(host.home, ".codex", name));
  const own = { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } };
  writeFileSync(hooks, JSON.stringify(own));
  const before = `# Mine.\n${readFileSync(config, "utf8")}`;
  writeFileSync(config, before);

  await host.goal("install", "codex");
  expect((await host.goal("install", "codex")).stdout).toContain("already installed");
  const trusted = [...readFileSync(config, "utf8").matchAll(/hooks\.json:(.*)"\]/g)].map(([, key]) => key);
  expect(trusted.sort()).toEqual(["interrupt:0:0", "stop:1:0", "user_prompt_submit:0:0"]);
  await host.goal("uninstall", "codex");
  expect(readFileSync(config, "utf8")).toBe(before);
  expect(readFileSync(hooks, "utf8")).toBe(JSON.stringify(own));

  writeFileSync(config, before.replace("[features]", "[features]\nhooks = false"));
  expect(await host.goal("install", "codex")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not run them"),
  });
});

test("pi: an interrupt pauses the goal, and /goalpost goes on", async () => {
  const host = await inside("pi", inOrder({ hang: true }, FIX));
  const pi = host.launch(["--mode", "rpc", "--model", host.model]);
  pi.send({ type: "prompt", message: `/goalpost ${TYPED}` });
  await until(() => host.asked.length === 1);
  pi.send({ type: "abort" });
  await until(() => pi.output.includes("goes on with it"));
  expect(await host.status()).toMatchObject(INTERRUPTED);
  pi.send({ type: "prompt", message: "/goalpost" });
  await until(async () => (await host.status()).status === "complete");
});

test("qwen: plan mode sets no goal", async () => {
  const host = await inside("qwen", inOrder({ text: "A plan." }));
  const qwen = host.launch(["--approval-mode", "plan", "-o", "stream-json", "-p", `/goalpost ${TYPED}`]);
  qwen.child.stdin.end();
  await qwen.done;
  expect(qwen.lines.at(-1)).toMatchObject({ type: "result", is_error: false });
  expect(host.asked).toHaveLength(0);
  expect(JSON.parse((await host.goal("list", "--json")).stdout)).toEqual([]);
});

test("opencode: the plan agent sets no goal, and an interrupt pauses the goal", async () => {
  const host = await inside("opencode", inOrder({ hang: true }));
  const session = await openCodeSession(host);
  await session.command(TYPED, "plan");
  expect(host.asked).toHaveLength(0);
  const running = session.command(TYPED);
  await until(() => host.asked.length === 1);
  await session.abort();
  await running;
  await stopped(host);
  expect(await host.status()).toMatchObject(INTERRUPTED);
  expect(host.asked).toHaveLength(1);
});
