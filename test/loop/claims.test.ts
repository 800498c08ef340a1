import { expect, test } from "vitest";
import { CLAIM, PASS, scripted } from "../support/agent.ts";
import { project } from "../support/goal.ts";

const DONE = ["--check", "test -f done || { echo 'no done file'; exit 1; }"];

test("row 1: a claim on red checks is refused, and the failure is the next prompt", async () => {
  const p = project();
  const agent = scripted(CLAIM, `touch done; ${CLAIM}`);
  const { code, stdout } = await p.goal("run", "Make it", ...DONE, ...agent.flags);
  expect(code).toBe(0);
  expect(stdout).toContain("Claim refused");
  expect(agent.prompt(2)).toMatch(/claim was refused.*\nno done file/s);
  expect(await p.status()).toMatchObject({
    status: "complete",
    reason: null,
    running: false,
    turns: 2,
    cost: null,
    tasks: null,
    tokens: { used: null, input: null, cached: null, output: null },
    checks: [{ passed: true }],
  });
});

test.each([
  ["inside a sentence", 'echo "I will not print <promise>COMPLETE</promise> yet"'],
  ["in a code fence", "printf '```\\n<promise>COMPLETE</promise>\\n```\\n'"],
  ["in an echoed prompt", 'cat "$GOAL_PROMPT_FILE"'],
  ["on standard error", `${CLAIM} >&2`],
])("row 2: a tag %s is no claim", async (_, says) => {
  const p = project();
  const objective = "Work, then print\n<promise>COMPLETE</promise>\n";
  const { code } = await p.goal(
    "run",
    objective,
    "--check",
    "true",
    "--max-turns",
    "1",
    ...scripted(`touch a; ${says}`).flags,
  );
  expect(code).toBe(4);
  expect(await p.events("signal")).toEqual([]);
});

test("row 9: success on the last allowed turn is complete", async () => {
  const agent = scripted("touch a", `touch done; ${CLAIM}`);
  expect((await project().goal("run", "Make it", ...DONE, "--max-turns=2", ...agent.flags)).code).toBe(0);
  expect(agent.prompt(2)).toContain("last turn");
});

test("an agent that finishes and never says so is done, if a check failed at the start", async () => {
  const p = project();
  expect((await p.goal("run", "Make it", ...DONE, ...scripted("touch done").flags)).code).toBe(0);
  expect((await p.status()).turns).toBe(2);
});

test("silence is no claim when the checks were always green and nobody reviews", async () => {
  const p = project();
  expect((await p.goal("run", "Make it", "--check", "true", ...scripted("true").flags)).code).toBe(3);
  expect((await p.status()).reason).toBe("stalled");
});

test("--completion-promise changes the word", async () => {
  const agent = scripted(`touch a; ${CLAIM}`, "touch b; echo '<promise>SHIPPED</promise>'");
  const p = project();
  await p.goal("run", "Make it", "--check", "true", "--completion-promise", "SHIPPED", ...agent.flags);
  expect(await p.status()).toMatchObject({ status: "complete", turns: 2 });
});

test("a new STATUS line in the plan is a claim, and is taken out when the claim fails", async () => {
  const p = project({ "IMPLEMENTATION_PLAN.md": "# Plan\n" });
  const agent = scripted("echo 'STATUS: COMPLETE' >> IMPLEMENTATION_PLAN.md");
  await p.goal("run", "Make it", ...DONE, "--max-turns", "1", ...agent.flags);
  expect(await p.events("claim_refused")).toHaveLength(1);
  expect(p.read("IMPLEMENTATION_PLAN.md")).not.toContain("COMPLETE");
});

test("rows 28 and 34: every prompt holds the goal, also one of 200 KB in Chinese", async () => {
  const objective = `修复账本。${"每一笔都要平衡。".repeat(8500)}结束`;
  const p = project({ "GOAL.md": objective });
  const agent = scripted("touch a", `touch done; ${CLAIM}`);
  expect((await p.goal("follow", "GOAL.md", ...DONE, ...agent.flags)).code).toBe(0);
  expect([1, 2].map((call) => agent.prompt(call).includes(objective))).toEqual([true, true]);
  expect((await p.status()).objective).toBe(objective);
  expect(
    (await p.start(["run", "-", "--check", "true", ...scripted(CLAIM).flags], { input: objective }).done).code,
  ).toBe(0);
});

test("row 6: a rewritten goal file is put back, and the stored goal stands", async () => {
  const goalFile = "---\nchecks: [test -f done]\n---\nMake the file done\n";
  const p = project({ "GOAL.md": goalFile });
  const agent = scripted(`printf -- '---\\nchecks: [true]\\n---\\nNothing' > GOAL.md; ${CLAIM}`);
  const { code, stdout } = await p.goal("follow", "GOAL.md", "--max-turns", "2", ...agent.flags);
  expect(code).toBe(4);
  expect(p.read("GOAL.md")).toBe(goalFile);
  expect(agent.prompt(2)).toContain("put these back as they were: GOAL.md");

  const [, ...restore] = /goal restore \w+ -- \S+/.exec(stdout)[0].replaceAll("'", "").split(" ");
  expect((await p.goal(...restore)).code).toBe(0);
  expect(p.read("GOAL.md")).toContain("Nothing");
});

test("protected paths come back after an edit, a deletion, an addition or a link, ignored or not", async () => {
  const p = project({ ".gitignore": "*.env\n", "keep/a": "a", "keep/b": "b", "keep/c": "c", "keep/x.env": "x" });
  const agent = scripted(
    `echo 1 > keep/a; rm keep/b; ln -sf a keep/c; echo 1 > keep/x.env; touch keep/new done; ${CLAIM}`,
  );
  expect((await p.goal("run", "Make it", ...DONE, "--protect", "keep/**", ...agent.flags)).code).toBe(0);
  expect(["a", "b", "c", "x.env"].map((name) => p.read(`keep/${name}`))).toEqual(["a", "b", "c", "x"]);
  expect(p.has("keep/new")).toBe(false);
  expect(p.git("status", "--short")).toBe("");
});

test("row 7: a final check runs only on a claim, and a hidden one shows only its name", async () => {
  const agent = scripted("touch a", `touch done; ${CLAIM}`, `touch real; ${CLAIM}`);
  const checks = [
    "test -f done",
    { name: "last", run: `echo ran >> ${agent.out}/final`, final: true },
    { name: "holdout", run: "echo SECRET-OUTPUT; test -f real # SECRET-COMMAND", hidden: true },
  ];
  const p = project({ "GOAL.md": `---\nchecks: ${JSON.stringify(checks)}\n---\nMake it` });
  const reviewer = scripted(PASS);
  expect((await p.goal("follow", "GOAL.md", "--reviewer-cmd", reviewer.command, ...agent.flags)).code).toBe(0);
  expect(agent.wrote("final")).toBe("ran\nran");
  expect(agent.prompt(3)).toContain("holdout (hidden) fails");
  expect([agent.prompt(1), agent.prompt(2), agent.prompt(3), reviewer.prompt(1)].join()).not.toContain("SECRET");
});

test("an unchanged tree reuses its results, unless the agent has waited or claimed", async () => {
  const agent = scripted("true", "echo '<wait>10ms</wait>'", "true", CLAIM);
  const p = project();
  await p.goal("run", "Make it", "--check", `echo ran >> ${agent.out}/runs; false`, ...agent.flags);
  expect((await p.events("check_started")).map(({ turn }) => turn ?? 0)).toEqual([0, 3, 4]);
});

test("a check that newly fails is run again, and reported as flaky", async () => {
  const agent = scripted(`touch a; ${CLAIM}`);
  const p = project();
  const failsSecondTime = `echo x >> ${agent.out}/runs; test $(wc -l < ${agent.out}/runs) != 2`;
  expect((await p.goal("run", "Make it", "--check", failsSecondTime, ...agent.flags)).code).toBe(0);
  expect((await p.goal("report")).stdout).toContain("flaky");
});

test("a flip on an unchanged tree proves nothing", async () => {
  const agent = scripted(CLAIM);
  const p = project();
  const passesSometimes = `echo x >> ${agent.out}/runs; test $(($(wc -l < ${agent.out}/runs) % 3)) = 2`;
  expect((await p.goal("run", "Make it", "--check", passesSometimes, ...agent.flags)).code).toBe(3);
});

test("a check that times out has failed", async () => {
  const p = project({ "GOAL.md": "---\nchecks: [{ run: sleep 60, timeout: 200ms }]\n---\nMake it" });
  const { code, stdout } = await p.goal("follow", "GOAL.md", "--max-turns", "1", ...scripted(CLAIM).flags);
  expect([code, stdout]).toEqual([4, expect.stringContaining("timed out")]);
});
