import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, isAlive, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";
import { CLAIMED, storedGoal } from "../support/library.ts";

const DONE = ["--check", "test -f done"];
const REQUEST = { input: 900, cached: 5000, output: 100 };

/** Makes requests until it is stopped, and one more that was already on its way. */
function spendthrift(request) {
  return {
    reportsUsage: true,
    run({ usage, signal }) {
      while (!signal.aborted) usage(request);
      usage(request);
      return "";
    },
  };
}

test.each([2500, 10_000, 10_001, 77_777])(
  "row 15: a runaway turn is cut within one request of %i tokens",
  async (tokens) => {
    const { goal } = await storedGoal({ agent: spendthrift(REQUEST), budget: { tokens } });
    const status = await goal.run();
    expect(status).toMatchObject({ status: "budget_limited", reason: "tokens" });
    expect(Math.abs(status.tokens.used - tokens)).toBeLessThanOrEqual(1000);
    expect(status.tokens.cached).toBe(status.tokens.used * 5);
  },
);

test("the cost limit is as hard, at the user's prices, and counts cached tokens", async () => {
  const prices = { local: { input: 10, cached: 10, output: 10 } };
  const { goal } = await storedGoal({
    agent: spendthrift({ ...REQUEST, model: "local" }),
    prices,
    budget: { cost: 1 },
  });
  expect(await goal.run()).toMatchObject({ reason: "cost", cost: 1.02 });
});

test("an unknown price stays unknown, and stops a goal that has a cost limit", async () => {
  const { goal } = await storedGoal({ agent: spendthrift({ ...REQUEST, model: "mystery" }), budget: { cost: 1 } });
  expect(await goal.run()).toMatchObject({ status: "blocked", cost: null, detail: expect.stringContaining("mystery") });
});

test("near the limit the agent gets one wrap-up, out of the budget", async () => {
  const turns = [];
  function run({ usage, role, prompt, dir, number }) {
    turns.push({ role, prompt });
    usage({ input: number === 1 ? 96_000 : 100 });
    writeFileSync(join(dir, `file${number}`), "");
    return "";
  }
  const { goal } = await storedGoal({ agent: { reportsUsage: true, run }, budget: { tokens: "100k" } });
  expect(await goal.run()).toMatchObject({ reason: "tokens", tokens: { used: 96_100 } });
  expect(turns.map(({ role }) => role)).toEqual(["work", "wrapup"]);
  expect(turns[1].prompt).toContain("Start nothing new");
});

test("row 17: a claim that the budget left unreviewed is reviewed first on resume, and shown apart", async () => {
  const roles = [];
  function run({ usage, role, dir }) {
    roles.push(role);
    if (role === "work") writeFileSync(join(dir, "done"), "");
    usage({ input: role === "work" ? 1000 : 7 });
    return role === "work" ? CLAIMED : "<verdict>PASS</verdict>";
  }
  const { goal } = await storedGoal({ agent: { reportsUsage: true, run }, review: true, budget: { tokens: 1000 } });
  expect(await goal.run()).toMatchObject({ reason: "tokens", detail: expect.stringContaining("not reviewed") });
  expect((await goal.resume({ budget: { tokens: 2000 } })).status).toBe("complete");
  await goal.side("Why?");
  expect(roles).toEqual(["work", "review", "side"]);
  expect(goal.status()).toMatchObject({
    tokens: { used: 1014 },
    spend: { worker: { tokens: { used: 1000 } }, reviewer: { tokens: { used: 7 } }, side: { tokens: { used: 7 } } },
  });
});

test("rows 16 and 24: both spellings limit the turns, and resume sets a new total", async () => {
  const p = project();
  const agent = scripted("touch f$N");
  const { code, stdout } = await p.goal("run", "Make it", ...DONE, "--max-iterations=2", ...agent.flags);
  expect([code, stdout]).toEqual([4, expect.stringContaining("goal resume --max-turns 4")]);
  expect([(await p.goal("resume")).code, agent.calls()]).toEqual([4, 2]);
  expect([(await p.goal("resume", "--max-turns", "3")).code, agent.calls()]).toEqual([4, 3]);
  expect(await p.status()).toMatchObject({ objective: "Make it", reason: "turns", turns: 3 });
});

test("the time limit cuts a turn", async () => {
  const p = project();
  const agent = scripted('echo $$ > "$OUT/pid"; exec sleep 600', `touch done; ${CLAIM}`);
  expect((await p.goal("run", "Make it", ...DONE, "--max-time", "5s", ...agent.flags)).code).toBe(4);
  expect([(await p.status()).reason, isAlive(agent.wrote("pid"))]).toEqual(["time", false]);
  expect((await p.goal("resume", "--max-time", "1h")).code).toBe(0);
});
