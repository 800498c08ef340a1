import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { boundedOutput, lineReader } from "../../src/process/output.ts";
import { shellQuote } from "../../src/process/program.ts";

const text = fc.string({ unit: fc.constantFrom("a", "é", "目", "🙂", "\n", "\r\n"), maxLength: 80, size: "max" });
const chunkSize = fc.integer({ min: 1, max: 40 });

function feed({ push }, whole, size) {
  const bytes = Buffer.from(whole);
  for (let from = 0; from < bytes.length; from += size) push(bytes.subarray(from, from + size));
}

function linesOf(whole, size, limit = undefined) {
  const lines = [];
  const reader = lineReader((line) => lines.push(line), limit);
  feed(reader, whole, size);
  reader.end();
  return lines;
}

test("lines are the same however the bytes are split", async () => {
  const property = fc.property(text, chunkSize, (whole, size) => {
    expect(linesOf(`${whole}end`, size)).toEqual(`${whole}end`.split(/\r?\n/));
  });
  await fc.assert(property, { seed: 1 });
});

test("a long line is cut between characters, and the next is whole", () => {
  expect(linesOf("目目目目\nnext\n", 5, 8)).toEqual(["目目", "next"]);
});

test("bounded output is the whole text, or its start and its end with no broken character", async () => {
  const property = fc.property(text, chunkSize, fc.nat(30), fc.nat(30), (whole, size, head, tail) => {
    const output = boundedOutput(head, tail);
    feed(output, whole, size);
    if (Buffer.byteLength(whole) <= head + tail) return output.text() === whole;
    const [start, end] = output.text().split(/\n?\[\.\.\. \d+ bytes left out \.\.\.\]\n?/);
    expect([whole.startsWith(start), whole.endsWith(end)]).toEqual([true, true]);
    expect(Buffer.byteLength(start + end)).toBeGreaterThanOrEqual(head + tail - 6);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the shell reads quoted words back unchanged", async () => {
  const words = ["", "~", "a=b", "$HOME", "'", "a\nb", ...(await fc.sample(fc.string(), { seed: 1, numRuns: 200 }))];
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});
