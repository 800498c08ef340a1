import * as fc from "fast-check";
import { expect, test } from "vitest";
import { failureSignature, improved, lostTests, newlyFailing } from "../../src/verify/compare.ts";

const base = { name: "unit", hidden: false, exitCode: 1, timedOut: false, flaky: false, durationMs: 1, excerpt: "" };
const uncounted = (passed, more = {}) => [{ ...base, passed, tests: null, ...more }];
function counted(passed, failing = [], more = {}) {
  const failed = failing.filter((name) => !name.endsWith(")")).length;
  return [{ ...base, passed: failing.length === 0, tests: { passed, failed, skipped: 0, failing }, ...more }];
}

test.each([
  ["red to green", uncounted(false), uncounted(true), "better"],
  ["green by luck", uncounted(false), uncounted(true, { flaky: true }), "same"],
  ["green to red", uncounted(true), uncounted(false), "worse"],
  ["one of two fixed", counted(1, ["a", "b"]), counted(2, ["b"]), "better"],
  ["one fixed and another broken", counted(1, ["a"]), counted(1, ["b"]), "worse"],
  ["a failing test added", counted(1, ["a"]), counted(1, ["a", "b"]), "worse"],
  ["a file that loads at last", counted(0, ["f (did not load)"]), counted(1, ["a", "b"]), "better"],
  ["a fix that uncovers the next failure", counted(1, ["a"]), counted(3, ["b"]), "better"],
  ["a build that breaks", counted(1, ["a"]), uncounted(false), "worse"],
  ["a failing test deleted", counted(1, ["a", "b"]), counted(1, ["b"]), "same"],
])("%s", (_, before, now, verdict) => {
  expect([improved(before, now), newlyFailing(before, now)]).toEqual([
    verdict === "better",
    verdict === "worse" ? ["unit"] : [],
  ]);
});

test("tests are lost when fewer run, or the counts are gone", () => {
  expect(lostTests(counted(1, ["a"]), counted(1))).toEqual([
    'The check "unit" ran 2 tests at the start, and now runs 1.',
  ]);
  expect(lostTests(counted(1), uncounted(true))).toEqual([expect.stringContaining("no test results")]);
  expect(lostTests(counted(1, ["a"]), counted(5))).toEqual([]);
  expect(lostTests(uncounted(false), uncounted(true))).toEqual([]);
});

test("of a hidden check only the name is told", () => {
  const sentences = lostTests(counted(7), counted(1, [], { hidden: true }));
  expect(sentences).toEqual(['The check "unit" did not run all of its tests.']);
});

test("a failure's signature ignores timings, scratch folders and order", () => {
  const saying = (excerpt) => failureSignature(uncounted(false, { excerpt }));
  expect(saying("no such file /tmp/a1/x after 12 ms")).toBe(saying("no such file /tmp/b2/x after 1.5s"));
  expect(saying("no such file")).not.toBe(saying("denied"));
  expect(failureSignature(counted(0, ["a", "b"]))).toBe(failureSignature(counted(0, ["b", "a"])));
  expect(failureSignature(counted(1))).toBe("");
});

test("a result held against itself is no better, no worse and loses nothing", () => {
  const results = fc.oneof(
    fc.boolean().map(uncounted),
    fc
      .tuple(fc.nat(3), fc.subarray(["a", "b", "f (did not load)", "g (ran no tests)"]))
      .map((args) => counted(...args)),
  );
  const property = fc.property(results, (same) => {
    expect([improved(same, same), newlyFailing(same, same), lostTests(same, same)]).toEqual([false, [], []]);
  });
  fc.assert(property, { seed: 1 });
});
