import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM, PASS, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

test("a file that never stops changing does not have a claim reviewed again and again", async () => {
  const p = project();
  p.write({ "goal.log": "" });
  const reviewer = scripted(`sleep 0.3; ${PASS}`);
  const flags = ["--sandbox", "--reviewer-cmd", reviewer.command, ...scripted(`touch done; ${CLAIM}`).flags];
  const run = p.start(["run", "Make it", "--check", "test -f done", "--max-time", "20s", ...flags]);
  // As `| tee goal.log` does.
  run.child.stdout.on("data", (text) => appendFileSync(join(p.dir, "goal.log"), text));
  expect((await run.done).code).toBe(0);
  expect(reviewer.calls()).toBeLessThanOrEqual(2);
});
