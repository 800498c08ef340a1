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
  const goal = await trial({ fixture }, inOrder(job, { text: "<wait>10s</wait>" }, { text: CLAIM }));

  const running = goal.begin("--no-review", "--max-turns", "2", "--json");
  await until(() => running.output.stdout.includes('"turn_ended"'));
  goal.write({ go: "" });
  const { code, all } = await running.done;
  expect(code, all).toBe(0);
  expect(goal.asked).toHaveLength(3);
  expect((await goal.status()).tokens).toMatchObject(goal.billed());
});
