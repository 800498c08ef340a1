import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { notify } from "../../src/notify/notify.ts";
import { findProgram } from "../../src/process/program.ts";
import { noticeOf, withProgram } from "./support.ts";

const BYTES_PER_SECOND = 2 * 22_050;

/** The real espeak-ng, with a sound file in place of the speakers. */
async function spoken(message) {
  const env = withProgram("espeak-ng", `exec ${findProgram("espeak-ng", process.env)} -w "$OUT" "$@"`);
  expect(await notify(noticeOf(message), [{ kind: "speak" }], { env })).toEqual([]);
  return readFileSync(env.OUT);
}

test("the agent's question is spoken", async () => {
  const sound = await spoken("Please touch the YubiKey");
  expect(sound.toString("latin1", 8, 12)).toBe("WAVE");
  expect(sound.length / BYTES_PER_SECOND).toBeGreaterThan(1);
  expect(sound.subarray(44).some((byte) => byte !== 0)).toBe(true);
});

test("its words are neither options nor phoneme codes", async () => {
  expect((await spoken("--version")).length / BYTES_PER_SECOND).toBeGreaterThan(0.3);
  expect((await spoken("[[h@loU]]")).equals(await spoken("h@loU"))).toBe(true);
});

test("a long message is cut short", async () => {
  expect((await spoken("and then some more words ".repeat(4000))).length / BYTES_PER_SECOND).toBeLessThan(20);
});
