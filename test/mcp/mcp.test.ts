import { expect, test } from "vitest";
import { CHECK, hosted, TYPED } from "../hooks/support.ts";
import { until } from "../support/goal.ts";
import { connect } from "./client.ts";

const GOAL = { objective: "Make answer.txt say fixed.", checks: [CHECK] };
const SLOW = {
  objective: "Be slow.",
  checks: ["test -e slow && touch checking && until test -e go; do sleep 0.1; done"],
};
const refused = (cause) => ({ isError: true, text: expect.stringContaining(cause) });

test("a goal is created, a false claim gets the verdict, and a true one completes it", async () => {
  const place = hosted();
  const { client, call, claim } = await connect(place);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["create_goal", "get_goal", "update_goal"]);
  expect((await call("get_goal")).text).toBe("This folder has no goal.");
  expect(await claim()).toMatchObject(refused("has no goal"));

  const { text } = await call("create_goal", GOAL);
  expect(text).toMatch(/No reviewer will audit.*call update_goal.*it says broken/s);
  expect(text).not.toMatch(/<promise>|ask_user/);
  expect(await call("create_goal", GOAL)).toMatchObject(refused("is unfinished"));
  expect(await call("get_goal")).toMatchObject({ status: "active", text: expect.stringContaining(GOAL.objective) });

  place.write({ "answer.txt": "wrong\n" });
  expect(await claim()).toMatchObject({ status: "active", text: expect.stringMatching(/refused.*it says wrong/s) });
  place.write({ "answer.txt": "fixed\n" });
  expect(await claim()).toMatchObject({ status: "complete", isError: false });
  expect(await place.status()).toMatchObject({ status: "complete", turns: 2, agent: "Some-Editor" });
  expect(await claim()).toMatchObject(refused("has ended as complete"));
  expect((await call("create_goal", GOAL)).status).toBe("active");
});

test("a model cannot set another status, loosen a setting, raise a budget or lift a stop", async () => {
  const place = hosted();
  const { call, claim } = await connect(place);
  const loosenings = [{ sandbox: false }, { notify_cmd: "x" }, { file: "GOAL.md" }, { dir: "/" }, { objective: " " }];
  for (const more of [...loosenings, { budget: { turns: 26 } }, { budget: { time: "9h" } }, { budget: { turns: 0 } }]) {
    expect((await call("create_goal", { ...GOAL, ...more })).isError).toBe(true);
  }
  await call("create_goal", { ...GOAL, budget: { turns: 1 } });
  for (const status of ["paused", "active", "blocked"])
    expect((await call("update_goal", { status })).isError).toBe(true);
  expect((await claim()).status).toBe("budget_limited");
  place.write({ "answer.txt": "fixed\n" });
  expect((await claim()).status).toBe("budget_limited");
  expect(await call("create_goal", GOAL)).toMatchObject(refused("is unfinished"));

  await place.goal("resume", "--max-turns", "2");
  expect((await claim()).text).toContain("Turn 2.");
  expect((await claim()).status).toBe("complete");
});

test("a goal that a conversation or Goalpost works on is out of reach", async () => {
  const place = hosted();
  await place.type(TYPED);
  const before = await place.events();
  expect(await (await connect(place)).claim()).toMatchObject(refused("not yours"));
  const inTurn = await connect(place, { GOAL_ID: (await place.status()).id });
  for (const answer of [await inTurn.claim(), await inTurn.call("create_goal", GOAL), await inTurn.call("get_goal")]) {
    expect(answer).toMatchObject(refused("already drives this turn"));
  }
  expect(await place.events()).toEqual(before);
});

test("a verdict that the client did not wait for is given at its next call, and costs one turn", async () => {
  const place = hosted();
  const { call } = await connect(place);
  await call("create_goal", SLOW);
  place.write({ slow: "" });
  const patience = new AbortController();
  const first = call("update_goal", { status: "complete" }, { signal: patience.signal }).catch(() => "gave up");
  await until(() => place.has("checking"));
  patience.abort();
  expect(await first).toBe("gave up");
  place.write({ go: "" });
  await until(async () => (await place.status()).status === "complete");
  expect(await call("update_goal", { status: "complete" })).toMatchObject({ status: "complete", isError: false });
  expect((await place.status()).turns).toBe(1);
});

test("a client that hangs up during the checks leaves the goal paused", async () => {
  const place = hosted();
  const { client, call, claim } = await connect(place);
  await call("create_goal", SLOW);
  place.write({ slow: "" });
  claim().catch(() => {});
  await until(() => place.has("checking"));
  await client.close();
  await until(async () => !(await place.status()).running);
  expect(await place.status()).toMatchObject({ status: "paused", reason: "interrupted" });
});
