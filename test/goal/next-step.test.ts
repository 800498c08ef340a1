import * as fc from "fast-check";
import { expect, test } from "vitest";
import { nextStep } from "../../src/goal/next-step.ts";
import { reduce } from "../../src/goal/reduce.ts";
import { initialState } from "../../src/goal/state.ts";
import { defaultSpec } from "../../src/library/spec.ts";

const NOW = 1_000_000;
const AGENT = { kind: "function", name: "agent" };
const tree = fc.constantFrom("a", "b");
const maybe = (arbitrary) => fc.option(arbitrary, { freq: 2 });
const rarely = (value) => fc.constantFrom(null, null, null, value);

const lanes = fc.record({
  stage: fc.constantFrom("new", "working", "working", "working", "working"),
  tree,
  turn: fc.constantFrom(null, null, null, { phase: "ended", marked: [] }, { phase: "settled", marked: [] }),
  claimed: fc.boolean(),
  proof: maybe(fc.record({ tree })),
  review: maybe(fc.record({ tree })),
  hold: rarely({ why: "held" }),
  trouble: rarely({ reason: "auth", detail: "key" }),
  wake: rarely({ at: NOW + 1, why: "wait" }),
  idleTurns: fc.nat(4),
});

const situations = fc
  .record({
    lane: lanes,
    status: fc.constantFrom("active", "active", "active", "active", "usage_limited", "paused", "blocked", "unmet"),
    turns: fc.nat(12),
    input: fc.nat(1200),
    elapsedMs: fc.nat(1200),
    reviewer: fc.constantFrom("worker", null),
    rest: rarely({ kind: "usage_limit", until: NOW + 1 }),
    typingUntil: fc.constantFrom(0, 0, NOW + 1),
  })
  .map(({ lane, status, turns, input, elapsedMs, reviewer, rest, typingUntil }) => {
    const spec = {
      ...defaultSpec([AGENT], 0),
      reviewer,
      budget: { turns: 10, tokens: 1000, timeMs: 1000, cost: null },
    };
    const start = initialState({ id: "g", spec, folder: "/", dir: "/", branch: null, at: 0 });
    const tokens = { input, cached: 0, cacheWrite: 0, output: 0 };
    const spent = reduce(start, { type: "usage", spender: "worker", tokens, cost: 0, context: null });
    const state = { ...spent, turns, standing: { status }, rests: { 0: rest }, main: { ...start.main, ...lane } };
    const moment = { now: NOW, elapsedMs, typingUntil };
    return { state, lane: state.main, input, moment, step: nextStep(state, state.main, moment) };
  });

const cases = await fc.sample(situations, { seed: 1, numRuns: 20_000 });

function whenever(condition, holds) {
  const matching = cases.filter(condition);
  expect(matching.length).toBeGreaterThan(20);
  expect(matching.find((situation) => !holds(situation))).toBeUndefined();
}

test("a turn starts only when every gate is open", () => {
  whenever(
    ({ step }) => step.do === "work",
    ({ state, lane, input, moment }) =>
      ["active", "usage_limited"].includes(state.standing.status) &&
      [lane.turn, lane.hold, lane.trouble, lane.wake, lane.claimed, state.rests[0], moment.typingUntil].every(
        (gate) => !gate,
      ) &&
      [state.turns < 10, input < 1000, moment.elapsedMs < 1000, lane.idleTurns < 3].every(Boolean),
  );
});

test("a goal that is not live only puts its files in order, and keeps its status", () => {
  whenever(
    ({ state }) => ["paused", "blocked", "unmet"].includes(state.standing.status),
    ({ step }) => step.do === "settle" || (step.do === "stop" && step.standing === null),
  );
});

test("a verdict needs the checks and the review of one and the same tree", () => {
  whenever(
    ({ step }) => step.do === "conclude",
    ({ state, lane }) =>
      lane.claimed && lane.proof.tree === lane.tree && (!state.spec.reviewer || lane.review.tree === lane.tree),
  );
});

test("a claim is checked before a limit applies", () => {
  whenever(
    ({ step, lane }) =>
      step.standing?.status === "budget_limited" && lane.claimed && lane.stage === "working" && !lane.turn,
    ({ lane }) => lane.proof?.tree === lane.tree,
  );
});

test("no reviewer is called past a limit on tokens or time", () => {
  whenever(
    ({ step }) => step.do === "review",
    ({ input, moment }) => input < 1000 && moment.elapsedMs < 1000,
  );
});

test("every sleep ends in the future", () => {
  whenever(
    ({ step }) => step.do === "sleep",
    ({ step }) => step.until > NOW,
  );
});
