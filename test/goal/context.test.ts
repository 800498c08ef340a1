import { expect, test } from "vitest";
import { resumesConversation } from "../../src/goal/context.ts";

const CONVERSATION = { agent: 0, task: null, usedAt: 0, size: 30_000, openingSize: 20_000 };

test.each([
  ["a warm, modest context", {}, true, true],
  ["a context that has doubled", { size: 40_000 }, false, true],
  ["a large context", { size: 130_000 }, false, true],
  ["a cold cache", { now: 600_000 }, false, true],
  ["a cold cache with little in it", { now: 600_000, size: 5000 }, true, true],
  ["a turn with no progress", { idleTurns: 1 }, false, true],
  ["another task", { task: "T2" }, false, false],
  ["another agent", { agent: 1 }, false, false],
])("after %s", (_, { size = 30_000, idleTurns = 0, ...next }, auto, marathon) => {
  const lane = { conversation: { ...CONVERSATION, size }, idleTurns };
  const resumes = (mode) => resumesConversation(mode, lane, { agent: 0, task: null, now: 1000, ...next });
  expect(["auto", "marathon", "relay"].map(resumes)).toEqual([auto, marathon, false]);
});
