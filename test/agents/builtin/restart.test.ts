import { expect, test } from "vitest";
import { until } from "../../support/goal.ts";
import { CLAIM, inOrder, remembers, trial } from "../conformance/trial.ts";
import fixture from "../programs/builtin.ts";

test("after kill -9 in the middle of a command, the conversation and the ledger go on", async () => {
  const slow = { text: "This is slow.", shell: "touch started; sleep 600" };
  const goal = await trial({ fixture }, inOrder(slow, { shell: "echo fixed > answer.txt" }, { text: CLAIM }));
  const running = goal.begin("--no-review", "--no-sandbox");
  await until(() => goal.has("started") || running.child.exitCode !== null);
  running.child.kill("SIGKILL");
  await running.done;

  const { code, all } = await goal.goal("resume");
  expect(code, all).toBe(0);
  expect(remembers(goal.asked[1], slow.text)).toBe(true);
  expect(goal.asked[1].text).toContain("Interrupted: this call");
  expect((await goal.status()).tokens).toMatchObject(goal.billed());
});
