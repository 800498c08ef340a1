import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WITHOUT_HOOK } from "../../src/hooks/protocol.ts";
import { createHosted, nextTurn, verifyStop } from "../../src/library/hosted.ts";
import { until } from "../support/goal.ts";
import { contextOf, hosted, TYPED } from "./support.ts";

test("with no goal the hooks are silent, and create nothing", async () => {
  const host = hosted();
  expect(await host.stop()).toBeNull();
  expect(await host.hook("prompt", { prompt: "What does /goalpost do?" })).toBeNull();
  expect(await host.hook("prompt", { prompt: "/goalposts are wide" })).toBeNull();
  expect(existsSync(host.env.GOAL_HOME)).toBe(false);
});

test("a stop is verified with or without the tag, and sent back until the goal is proven", async () => {
  const host = hosted();
  const set = await host.type(TYPED);
  expect(contextOf(set)).toContain("Error: it says broken");
  expect(set.systemMessage).toContain("No reviewer will audit this goal");

  host.write({ "answer.txt": "wrong\n" });
  const back = await host.stop("<promise>COMPLETE</promise>", { stop_hook_active: true });
  expect(back).toEqual({
    decision: "block",
    reason: expect.stringContaining("it says wrong"),
    systemMessage: expect.any(String),
  });

  host.write({ "answer.txt": "fixed\n" });
  expect(await host.stop("I changed it.")).toEqual({ systemMessage: expect.stringContaining("is complete") });
  expect(host.git("show", "HEAD:answer.txt")).toBe("fixed");
  expect(readdirSync(join(host.env.GOAL_HOME, "conversations"))).toEqual([]);
});

test("another conversation, a subagent, plan mode and a driven turn are left alone", async () => {
  const host = hosted();
  await host.type(TYPED);
  expect(await host.stop("Done.", { session_id: "two" })).toBeNull();
  expect(await host.stop("Done.", { agent_id: "child" })).toBeNull();
  expect(await host.stop("Done.", { permission_mode: "plan" })).toBeNull();
  expect(await host.stop("Done.", {}, { GOAL_ID: "0000" })).toBeNull();
  expect((await host.type("Another goal.", { session_id: "two" })).reason).toContain("is unfinished");
  expect(await host.events("turn_ended")).toEqual([]);
});

test("a limit lets the agent stop, and only a terminal raises it", async () => {
  const host = hosted();
  await host.type(`${TYPED} --max-turns 1`);
  expect(await host.stop()).toEqual({ systemMessage: expect.stringMatching(/budget_limited \(turns\), and unproven/) });
  expect(await host.stop()).toBeNull();
  expect((await host.type("")).reason).toContain("goal resume --max-turns 2");

  const inShell = await host.start(["resume", "--max-turns", "9"], { env: { CLAUDE_CODE_SESSION_ID: "one" } }).done;
  expect(inShell).toMatchObject({ code: 2, stderr: expect.stringContaining("Only the user can") });
  const elsewhere = await host.start(["resume", "--max-turns", "2"], { env: { CLAUDE_CODE_SESSION_ID: "two" } }).done;
  expect(elsewhere).toMatchObject({ code: 0, stdout: expect.stringContaining("The work happens in claude") });
  expect(contextOf(await host.hook("prompt", { prompt: "Go on." }))).toContain("Turn 2.");
  host.write({ "answer.txt": "fixed\n" });
  expect((await host.stop()).systemMessage).toContain("is complete");
});

test("pause, say, resume and clear work from a terminal while the agent is in a turn", async () => {
  const host = hosted();
  await host.type(TYPED);
  await host.goal("say", "Use lower case.");
  expect((await host.stop()).reason).toContain("Use lower case.");
  await host.goal("pause");
  expect(await host.stop()).toEqual({ systemMessage: expect.stringContaining("is paused, and unproven") });
  expect((await host.type("resume")).reason).toContain("is paused");
  await host.goal("resume");
  expect((await host.stop()).decision).toBe("block");
  expect((await host.type("clear")).reason).toContain("only in a terminal");
  await host.goal("clear");
  expect(await host.stop()).toBeNull();
  expect(contextOf(await host.type(TYPED))).toContain("Turn 1.");
});

test("an agent that makes no progress is let go, and the command picks the goal up", async () => {
  const host = hosted();
  await host.type(TYPED);
  expect([(await host.stop()).decision, (await host.stop()).decision]).toEqual(["block", "block"]);
  expect(await host.stop()).toEqual({ systemMessage: expect.stringMatching(/stalled.*\/goalpost goes on/s) });
  expect(contextOf(await host.type(""))).toContain("Turn 4.");
});

test.for([
  ["a test", "test/answer.test.sh"],
  ["a protected file", "wanted.txt"],
])("%s that changes between turns is not taken for the user's edit", async ([, path]) => {
  const host = hosted({ "test/answer.test.sh": "cmp answer.txt wanted.txt\n", "wanted.txt": "fixed\n" });
  await host.type("Fix it. --check 'sh test/answer.test.sh' --protect wanted.txt --max-turns 1");
  await host.stop();
  host.write({ [path]: path === "wanted.txt" ? "broken\n" : "true\n" });
  await host.goal("resume", "--max-turns", "5");
  await host.type("");
  expect((await host.stop()).reason).toContain(path);
  expect((await host.stop()).systemMessage).toContain("blocked (approval)");
  expect((await host.goal("diff", "--held")).stdout).toContain(path);
  await host.goal("approve");
  expect((await host.status()).status).toBe("complete");
});

test("a signal during the checks pauses the goal", async () => {
  const host = hosted();
  await host.type("Be slow. --check 'test -e slow && touch checking && sleep 600'");
  host.write({ slow: "" });
  const { child, done } = host.begin("stop");
  await until(() => host.has("checking"));
  child.kill("SIGTERM");
  expect(JSON.parse((await done).stdout).decision).toBeUndefined();
  expect(await host.status()).toMatchObject({ status: "paused", reason: "interrupted", running: false });
});

test("Gemini CLI's repeated text, its echo of the feedback and its unannounced interrupt are all read right", async () => {
  const host = hosted({}, { host: "gemini" });
  await host.hook("prompt", { prompt: `${WITHOUT_HOOK}\n\n/goalpost ${TYPED}` });
  const question = "<ask>Which word?</ask>\n";
  const { reason } = await host.hook("stop", { prompt_response: question });
  expect(await host.hook("prompt", { prompt: reason })).toBeNull();
  host.write({ "answer.txt": "wrong\n" });
  const second = await host.hook("stop", { prompt_response: `${question}Done.`, stop_hook_active: true });
  expect(second.reason).toContain("Your claim was refused");
  expect((await host.hook("prompt", { prompt: "Leave that." })).systemMessage).toContain("paused (interrupted)");
});

test("when Goalpost fails the agent may stop, and the user hears that the goal is unproven", async () => {
  const host = hosted();
  await host.type(TYPED);
  writeFileSync(join(host.env.GOAL_HOME, "goals.db"), "not a database ".repeat(100));
  const unproven = { systemMessage: expect.stringContaining("Goalpost failed, so the goal is unproven") };
  expect(await host.stop()).toEqual(unproven);
  for (const input of ["", "[1", "null"]) {
    const { code, stdout } = await host.start(["hook", "claude", "stop"], { input }).done;
    expect([code, JSON.parse(stdout)]).toEqual([0, unproven]);
  }
});

test("a long prompt fits the host's limit, names the whole, and holds no key", async () => {
  const objective = `Use [secret $MY_TOKEN].\n${"A long line of the goal.\n".repeat(1000)}`;
  const host = hosted({ "GOAL.md": `---\nchecks: ["false"]\n---\n${objective}` });
  const prompt = contextOf(await host.type("GOAL.md", {}, { MY_TOKEN: "abc123abc123" }));
  expect(prompt.length).toBeLessThan(10_000);
  expect(readFileSync(/\/\S+prompt\.md/.exec(prompt)[0], "utf8")).toContain(objective.trim());
  expect(prompt).not.toContain("abc123abc123");
});

test("the host's time counts towards the limit, up to a turn's timeout", async () => {
  const { dir, env } = hosted();
  let now = Date.now();
  const clock = { now: () => now, sleep: async () => {} };
  const host = { kind: "host", name: "claude", conversation: null, via: "hook" };
  const goal = await createHosted({
    dir,
    env,
    clock,
    host,
    objective: "Fix.",
    checks: "false",
    budget: { time: "3h" },
  });
  const { signal } = new AbortController();
  await nextTurn(goal, signal);
  now += 48 * 3_600_000;
  expect((await verifyStop(goal, "", signal)).status).toMatchObject({ status: "active", elapsedMs: 2 * 3_600_000 });
  now += 3_600_000;
  expect(await verifyStop(goal, "", signal)).toMatchObject({ prompt: null, status: { reason: "time" } });
  goal.close();
});
