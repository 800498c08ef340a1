import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { ran } from "../library/program.ts";
import { GOAL, project, ROOT } from "../support/goal.ts";
import { startModel, steps } from "../support/model/server.ts";
import { scratchDir } from "../support/scratch.ts";

const FILE = join(ROOT, "examples/github-actions.yml");
const recipe = readFileSync(FILE, "utf8");

test("actionlint and shellcheck find nothing in the recipe", async () => {
  expect((await ran("shellcheck", ["--version"])).code).toBe(0);
  expect(await ran("actionlint", [FILE])).toMatchObject({ code: 0, all: "" });
});

test("the manual shows the recipe as it is", () => {
  expect(readFileSync(join(ROOT, "docs/ci.md"), "utf8")).toContain(recipe);
});

test.each([
  ["touch done", 0, "The goal is proven.", "complete"],
  ["touch other", 4, "::error::A limit was reached", "budget_limited"],
])("with a scripted model that runs `%s`, the recipe's steps exit %i and report", async (shell, code, line, status) => {
  const work = steps({ shell }, { text: "<promise>COMPLETE</promise>" });
  const model = await startModel((request) =>
    request.prompt.includes("<verdict>") ? { text: "<verdict>PASS</verdict>" } : work(request),
  );
  onTestFinished(model.close);
  const place = project({ "GOAL.md": "---\nchecks: [test -f done]\nbudget: { turns: 1 }\n---\nMake the file done." });
  const summary = join(scratchDir(), "summary.md");
  const env = {
    ...place.env,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "made-up",
    GITHUB_STEP_SUMMARY: summary,
  };
  const step = (name) => {
    const { run } = load(recipe).jobs.goal.steps.find((candidate) => candidate.name === name);
    return ran("bash", ["-ec", `goal() { node '${GOAL}' "$@"; }\n${run}`], { cwd: place.dir, env });
  };
  const worked = await step("Work on the goal");
  expect(worked, worked.all).toMatchObject({ code, stdout: expect.stringContaining(line) });
  expect((await step("Report")).code).toBe(0);
  expect(readFileSync(summary, "utf8")).toContain(status);
});
