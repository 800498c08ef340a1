import { expect, test } from "vitest";
import { until } from "../../support/goal.ts";
import { inOrder } from "../conformance/scripts.ts";
import { CLAIM, trial } from "../conformance/trial.ts";
import copilot from "../programs/copilot.ts";
import goose from "../programs/goose.ts";
import kimi from "../programs/kimi.ts";

const command = "until [ -e go ]; do sleep 0.1; done; echo fixed > answer.txt; sleep 600";
const description = "Build";

test.each([
  { fixture: goose, job: { shell: `(${command}) >/dev/null 2>&1 &` } },
  { fixture: kimi, job: { tool: "Bash", input: { command, description, run_in_background: true } } },
  { fixture: copilot, job: { tool: "bash", input: { command, description, mode: "async" } } },
])("$fixture.name's background job lives on through a wait, on a scripted model", async ({ fixture, job }) => {
  async function afterTheWait() {
    goal.write({ go: "" });
    await until(() => goal.read("answer.txt") === "fixed\n");
    return { text: CLAIM };
  }
  const goal = await trial({ fixture }, inOrder(job, { text: "<wait>1s</wait>" }, afterTheWait));

  const { code, all } = await goal.follow("--no-review");
  expect(code, all).toBe(0);
  expect(goal.asked).toHaveLength(3);
  expect((await goal.status()).tokens).toMatchObject(goal.billed());
});
