import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createGoal, InputError, listGoals, openGoal, runGoal } from "../../src/index.ts";
import { CLAIMED, scriptedClock, storedGoal } from "../support/library.ts";
import { cleanEnv, scratchDir } from "../support/scratch.ts";

const isDone = ({ dir }) => existsSync(join(dir, "done"));
const finish = ({ dir }) => {
  writeFileSync(join(dir, "done"), "");
  return CLAIMED;
};
const dawdle = ({ dir, number }) => {
  writeFileSync(join(dir, "notes"), String(number));
  return "More to do.";
};
const aborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

function reopened(place) {
  const goal = openGoal({ dir: place.dir, env: place.env });
  onTestFinished(() => goal.close());
  return goal;
}

test("a watcher gets every event in order, and its message reaches the agent", async () => {
  const said = Promise.withResolvers();
  async function agent(turn) {
    if (turn.prompt.includes("Call it done")) return finish(turn);
    await said.promise;
    return dawdle(turn);
  }
  const { goal } = await storedGoal({ agent });
  const running = goal.run();
  const seen = [];
  for await (const event of goal.events({ follow: true })) {
    seen.push(event);
    if (event.type === "turn_started" && event.number === 1) await goal.say("Call it done").then(said.resolve);
  }
  expect(await running).toMatchObject({ status: "complete", turns: 2, running: false });
  expect(seen).toEqual(await Array.fromAsync(goal.events()));
  expect(seen.at(-1)).toMatchObject({ type: "status", status: "complete" });
});

test("aborting pauses the goal and tells the agent, and another handle resumes it", async () => {
  const stop = new AbortController();
  let told = false;
  async function agent({ signal }) {
    await Promise.all([aborted(signal), stop.abort()]);
    told = true;
    return CLAIMED;
  }
  const stored = await storedGoal({ agent });
  expect(await stored.goal.run({ signal: stop.signal })).toMatchObject({ status: "paused", reason: "interrupted" });
  expect(told).toBe(true);
  expect(await reopened(stored).resume({ agent: finish, checks: isDone })).toMatchObject({ status: "complete" });
});

test("a signal that is aborted already starts no turn", async () => {
  const { goal } = await storedGoal({ agent: finish });
  expect(await goal.run({ signal: AbortSignal.abort() })).toMatchObject({ status: "paused", turns: 0 });
});

test("a check's reason is the next prompt, and a reviewer may be a function", async () => {
  const prompts = [];
  const agent = (turn) => (prompts.push(turn.prompt) === 1 ? CLAIMED : finish(turn));
  const checks = (place) => ({ passed: isDone(place), reason: "The heron is missing." });
  const { goal } = await storedGoal({ agent, checks, review: () => "<verdict>PASS</verdict>" });
  expect(await goal.run()).toMatchObject({ status: "complete", checks: [{ name: "check 1", passed: true }] });
  expect(prompts[1]).toContain("The heron is missing.");
  expect((await goal.report()).review).toMatchObject({ agent: "reviewer", passed: true });
});

test("reported usage meets the limit, and resume raises it", async () => {
  async function run(turn) {
    while (turn.number === 1 && !turn.signal.aborted) turn.usage({ input: 900, cached: 50, output: 100 });
    return turn.number === 1 ? "" : finish(turn);
  }
  const { goal } = await storedGoal({ agent: { reportsUsage: true, run }, budget: { tokens: "10k" } });
  const stopped = await goal.run();
  expect(stopped).toMatchObject({ status: "budget_limited", reason: "tokens" });
  expect(stopped.tokens.used).toBeLessThanOrEqual(11_000);
  expect(await goal.resume({ budget: { tokens: "20k" } })).toMatchObject({ status: "complete" });
});

test("two goals run at once in one process and one store, and pausing one leaves the other", async () => {
  const env = { GOAL_HOME: scratchDir() };
  const [bothWork, paused] = [Promise.withResolvers(), Promise.withResolvers()];
  let working = 0;
  const arrive = () => ++working === 2 && bothWork.resolve();
  const first = await storedGoal({ env, agent: ({ signal }) => Promise.all([aborted(signal), arrive()]).then(String) });
  const second = await storedGoal({
    env,
    agent: (turn) => Promise.all([paused.promise, arrive()]).then(() => finish(turn)),
  });
  const runs = [first.goal.run(), second.goal.run()];
  await bothWork.promise;
  await expect(first.goal.run()).rejects.toThrow(/is running/);
  await first.goal.pause().then(paused.resolve);
  expect(await Promise.all(runs)).toMatchObject([{ status: "paused" }, { status: "complete" }]);
  expect(listGoals({ env })).toHaveLength(2);
});

test("a run that fails while it is watched rejects afterwards, and pauses the goal", async () => {
  const { goal } = await storedGoal({ agent: finish });
  const running = goal.run({
    onEvent({ type }) {
      if (type === "turn_started") throw new Error("The listener broke.");
    },
  });
  expect((await Array.fromAsync(goal.events({ follow: true }))).at(-1)).toMatchObject({ status: "paused" });
  await expect(running).rejects.toThrow("The listener broke.");
});

test("closing a goal lets its run end first", async () => {
  const { goal } = await storedGoal({ agent: finish });
  const running = goal.run();
  goal.close();
  expect(await running).toMatchObject({ status: "complete" });
});

describe("a stopped goal with functions", () => {
  const stopped = async (options) => {
    const stored = await storedGoal({ budget: { turns: 1 }, ...options });
    expect(await stored.goal.run()).toMatchObject({ status: "budget_limited" });
    return stored;
  };

  test("can be checked from a new handle", async () => {
    const stored = await stopped({ agent: dawdle });
    finish(stored);
    expect(await reopened(stored).check({ checks: isDone })).toMatchObject({ status: { status: "complete" } });
  });

  test.each([
    [{}, 'The check "isDone" is a function'],
    [{ checks: { name: "isDon", run: isDone } }, 'no agent or check "isDon". Did you mean "isDone"?'],
    [{ checks: isDone, agent: "codex" }, 'no agent or check "codex"'],
    [{ checks: isDone, maxTurns: 9 }, 'no option "maxTurns"'],
    [{ checks: isDone, detach: true }, "runs in the process that has them"],
  ])("refuses resume(%o) and stays as it was", async (options, message) => {
    const stored = await stopped({ agentCmd: "date >> notes" });
    await expect(reopened(stored).resume({ budget: { turns: 5 }, ...options })).rejects.toThrow(message);
    expect(stored.goal.status()).toMatchObject({ status: "budget_limited", turns: 1, budget: { turns: 1 } });
  });
});

test.each([
  [() => {}, "must return a boolean"],
  [() => ({ passed: "yes" }), "must return a boolean"],
  [() => Promise.reject(new Error("No such table.")), "No such table."],
])("the check %s fails, and says why", async (checks, why) => {
  const { goal } = await storedGoal({ agent: finish, checks });
  expect(await goal.check()).toMatchObject({ passed: false, results: [{ excerpt: expect.stringContaining(why) }] });
});

test.each([
  [() => ({ text: CLAIMED }), "agent_error", "as a string"],
  [() => Promise.reject(Object.assign(new Error("Wrong key."), { statusCode: 401 })), "auth", "Wrong key."],
])("the agent %s blocks the goal, and says why", async (agent, reason, why) => {
  const { goal } = await storedGoal({ agent, clock: scriptedClock() });
  expect(await goal.run()).toMatchObject({ status: "blocked", reason, detail: expect.stringContaining(why) });
});

test.each([
  [{ objective: " " }, "objective is empty"],
  [{ objective: 7 }, "objective"],
  [{ chekcs: "true" }, 'Did you mean "checks"?'],
  [{ maxTurns: 3 }, 'Did you mean "turns" under "budget"?'],
  [{ budget: { time: 10 } }, "budget.time"],
  [{ budget: { tokens: "1k" } }, "reportsUsage"],
  [{ agent: { name: "no run" } }, "agent"],
  [{ checks: [isDone, isDone] }, "a name of its own"],
  [{ dir: "/no/such/folder" }, "no folder"],
  [{ signal: new AbortController() }, "AbortSignal"],
  [{ onEvent: true }, "onEvent"],
  [{ detach: true }, "runs in the process that has them"],
])("%o is an InputError, and leaves no goal in the way", async (bad, message) => {
  const good = { dir: scratchDir(), env: cleanEnv(), objective: "Finish", agent: finish, checks: isDone };
  const error = await runGoal({ ...good, ...bad }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
  expect(await runGoal(good)).toMatchObject({ status: "complete" });
});

test.each([undefined, "Fix the tests"])("%o in place of the options is an InputError", async (options) => {
  for (const start of [createGoal, runGoal]) await expect(start(options)).rejects.toThrow("{ objective:");
});

test("a check that is a function is also asked about the original yardstick", async () => {
  const read = (dir, file) => readFileSync(join(dir, file), "utf8");
  function agent({ dir }) {
    writeFileSync(join(dir, "expected.txt"), "crow");
    return CLAIMED;
  }
  const { goal } = await storedGoal({
    files: { "answer.txt": "crow", "expected.txt": "heron" },
    checks: ({ dir }) => read(dir, "answer.txt") === read(dir, "expected.txt"),
    yardstick: "expected.txt",
    agent,
  });
  expect(await goal.run()).toMatchObject({ status: "blocked", approval: { kind: "yardstick" } });
});
