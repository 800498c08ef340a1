import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defuseTags, readSignal, readTags } from "../../src/goal/signals.ts";

const CLAIM = "<promise>COMPLETE</promise>";

test.each([
  [`Done.\r\n\r\n${CLAIM}\r\n`, { kind: "claim" }],
  ["<ask>Which\nkey?</ask>", { kind: "ask", question: "Which\nkey?" }],
  [`<wait>10m</wait>\n${CLAIM}`, { kind: "wait", ms: 600_000 }],
  [`\`\`\`\ncode\n\`\`\`\n${CLAIM}`, { kind: "claim" }],
  [`~~~\n\`\`\`\n${CLAIM}\n~~~`, null],
  [`${CLAIM} is what I will print`, null],
  [`> ${CLAIM}`, null],
  ["<wait>soon</wait>", null],
])("%j signals %j", (message, signal) => {
  expect(readSignal(message, "COMPLETE")).toEqual(signal);
});

test("defused text holds no tag", () => {
  const piece = fc.constantFrom(CLAIM, "<ask>", "</ask>", "<VERDICT>PASS</verdict>", "\n", "\r\n", " ", "```", "word");
  const text = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, (message) => readTags(defuseTags(message)).length === 0),
    { seed: 1, numRuns: 2000 },
  );
});
