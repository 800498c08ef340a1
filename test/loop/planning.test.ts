import { expect, test } from "vitest";
import { CLAIM, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

const PLAN =
  "- [ ] T1: One\n  - Check: `test -f T1`\n\n## Open questions\n- Which colour?\n\nSTATUS: PLANNING_COMPLETE\n";
const WRITE_PLAN = `mkdir -p specs; echo spec > specs/one.md; printf -- '${PLAN}' > IMPLEMENTATION_PLAN.md`;
const DO_TASK = `touch "$TASK"; ${CLAIM}`;

test("planning changes no source and makes no commit, audits itself, and waits for the user", async () => {
  const p = project({ "app.js": "0" });
  const agent = scripted(`${WRITE_PLAN}; echo 1 > app.js; git add -A; git commit -qm sneaky`, "true", DO_TASK);
  const { code, stdout } = await p.goal("plan", "Build it", ...agent.flags);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/check: test -f T1.*Which colour\?.*goal approve/s)]);
  expect([p.read("app.js"), p.git("log", "--format=%s"), p.git("diff", "--cached")]).toEqual(["0", "Start", ""]);
  expect([agent.role(1), agent.role(2), agent.prompt(2)]).toEqual([
    "plan",
    "plan",
    expect.stringContaining("loopholes"),
  ]);
  expect([(await p.goal("resume")).code, agent.calls()]).toEqual([3, 2]);

  await p.goal("approve");
  expect((await p.goal("resume")).code).toBe(0);
  expect([agent.role(3), p.git("status", "--short")]).toEqual(["work", ""]);
});

test("--plan --yes plans, acts and verifies in one go, and a plan that cannot be read is sent back", async () => {
  const p = project();
  const agent = scripted("echo 'STATUS: PLANNING_COMPLETE' > IMPLEMENTATION_PLAN.md", WRITE_PLAN, "true", DO_TASK);
  expect((await p.goal("run", "Build it", "--plan", "--yes", ...agent.flags)).code).toBe(0);
  expect(agent.prompt(2)).toContain("cannot be used yet");
  expect((await p.status()).tasks).toEqual({ total: 1, done: 1 });
});

test("a rejected plan is revised, and a new goal may take over a plan that waits", async () => {
  const p = project();
  const agent = scripted(WRITE_PLAN);
  expect((await p.goal("run", "Build it", "--plan", ...agent.flags)).code).toBe(3);
  await p.goal("reject", "Smaller tasks");
  expect((await p.goal("resume")).code).toBe(3);
  expect(agent.prompt(3)).toContain("Smaller tasks");
  expect((await p.goal("run", "--tasks", "IMPLEMENTATION_PLAN.md", ...scripted(DO_TASK).flags)).code).toBe(0);
});

test("planning has five turns", async () => {
  const agent = scripted("mkdir -p specs; touch specs/$N.md");
  expect([(await project().goal("plan", "Build it", ...agent.flags)).code, agent.calls()]).toEqual([4, 5]);
});
