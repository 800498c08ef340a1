import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { CLAIMED, scriptedClock, storedGoal } from "../support/library.ts";

const DONE = ["--check", "test -f done"];
const MINUTE = 60_000;
const QUOTA = "echo 'You have hit your usage limit. Try again in 40 minutes.' >&2; exit 1";

function finish({ dir }) {
  writeFileSync(join(dir, "done"), "");
  return CLAIMED;
}

test("rows 14 and 18: a usage limit costs one request, no turn and no time, and ends by itself", async () => {
  const clock = scriptedClock(Date.now());
  const agent = scripted(QUOTA, `touch done; ${CLAIM}`);
  const { goal, events } = await storedGoal({ agentCmd: agent.command, clock, budget: { time: "5m" } });
  expect(await goal.run()).toMatchObject({ status: "complete", turns: 1 });
  const [first, second] = await events("turn_started");
  expect([agent.calls(), second.number, Math.round((second.at - first.at) / MINUTE)]).toEqual([2, 1, 40]);
  expect((await events("status")).map(({ status }) => status)).toEqual(["usage_limited", "active", "complete"]);
});

test("a suspended machine wakes to a reset that has passed, and the gap costs no time", async () => {
  const clock = scriptedClock(Date.now());
  let naps = 0;
  const sleep = async () => {
    naps++;
    clock.jump(9 * 60 * MINUTE);
  };
  const agent = scripted("touch a; echo '<wait>5m</wait>'", QUOTA, `touch done; ${CLAIM}`);
  const { goal } = await storedGoal({ agentCmd: agent.command, clock: { now: clock.now, sleep } });
  expect(await goal.run()).toMatchObject({ status: "complete", elapsedMs: 0 });
  expect(naps).toBe(2);
});

test("--no-wait exits 5, and resume tries again", async () => {
  const p = project();
  const agent = scripted(QUOTA, `touch done; ${CLAIM}`);
  expect((await p.goal("run", "Make it", ...DONE, "--no-wait", ...agent.flags)).code).toBe(5);
  expect(await p.status()).toMatchObject({ status: "usage_limited", turns: 0, sleep: { why: "usage_limit" } });
  expect((await p.goal("resume")).code).toBe(0);
});

test("the next agent takes over during a usage limit, and the first returns", async () => {
  const clock = scriptedClock(Date.now());
  const first = scripted(QUOTA, `touch done; ${CLAIM}`);
  const second = scripted("touch a", "touch b; echo '<wait>45m</wait>'");
  const agents = { first: { command: first.command }, second: { command: second.command } };
  const { goal, events } = await storedGoal({ agent: ["first", "second"], agents, clock });
  expect(await goal.run()).toMatchObject({ status: "complete", turns: 3 });
  expect((await events("turn_started")).map(({ agentName }) => agentName)).toEqual([
    "first",
    "second",
    "second",
    "first",
  ]);
});

test.each([
  [5, { status: "complete", turns: 1 }],
  [90, { status: "blocked", reason: "agent_error", turns: 0 }],
])("row 19: an outage of %i minutes backs off, and costs no turn", async (minutes, outcome) => {
  const clock = scriptedClock();
  const end = clock.now() + minutes * MINUTE;
  let requests = 0;
  function agent(turn) {
    requests++;
    if (clock.now() < end) throw Object.assign(new Error("The model is at capacity"), { status: 503 });
    return finish(turn);
  }
  const { goal } = await storedGoal({ agent, clock });
  expect(await goal.run()).toMatchObject(outcome);
  expect(requests).toBeLessThan(50);
});

test("row 21: talk of rate limits and 401s is no provider error", async () => {
  const p = project();
  const agent = scripted(`echo 'Error: 401 Unauthorized; 429 rate limit; usage limit reached' | tee done; ${CLAIM}`);
  expect((await p.goal("run", "Handle 401", ...DONE, ...agent.flags)).code).toBe(0);
});

test.each([
  ["bad credentials", "echo 'Error: 401 Unauthorized: invalid API key' >&2; exit 1", "auth", 1],
  ["a missing program", "no-such-agent-program", "agent_error", 1],
  ["any other failure", "echo boom >&2; exit 7", "agent_error", 3],
])("%s blocks the goal", async (_, does, reason, calls) => {
  const p = project();
  const agent = scripted(does);
  expect((await p.goal("run", "Make it", ...DONE, ...agent.flags)).code).toBe(3);
  expect([(await p.status()).reason, agent.calls()]).toEqual([reason, calls]);
});

test("keys reach the agent, and never the store", async () => {
  const key = "made-up-key-0123456789";
  const p = project({}, { env: { SOME_API_KEY: key } });
  const agent = scripted(`echo "$SOME_API_KEY" | tee "$OUT/key"; touch done; ${CLAIM}`);
  const { all } = await p.goal("run", "Make it", "--check", `echo ${key}; test -f done`, ...agent.flags);
  expect(agent.wrote("key")).toBe(key);
  expect(all + JSON.stringify(await p.events()) + p.git("log")).not.toContain(key);
});
