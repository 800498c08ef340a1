import { describe, expect, test } from "vitest";
import { until } from "../../support/goal.ts";
import { writeFiles } from "../../support/scratch.ts";
import gemini from "../programs/gemini.ts";
import opencode from "../programs/opencode.ts";
import qwen from "../programs/qwen.ts";
import { CLAIM, inOrder, isReview, trial } from "./trial.ts";

const FIX = { shell: "echo fixed > answer.txt" };

describe.each([opencode, gemini, qwen])("$name, kept alive on a scripted model", (fixture) => {
  test.each(["marathon", "relay"])("takes %s turns in one process, each with its own variables", async (context) => {
    const note = { shell: 'echo "$PPID $GOAL_TURN [$NODE_OPTIONS]" >> seen.txt' };
    const goal = await trial({ fixture }, inOrder(note, { text: "More to do." }, note, FIX, { text: CLAIM }));

    const { code, all } = await goal.follow("--no-review", "--context", context);
    expect(code, all).toBe(0);
    const [pid] = goal.read("seen.txt").split(" ");
    expect(goal.read("seen.txt")).toBe(`${pid} 1 []\n${pid} 2 []\n`);
    expect((await goal.status()).tokens).toMatchObject(goal.billed());
  });

  test("counts the request whose command is still running at a pause", async () => {
    const goal = await trial({ fixture }, inOrder({ shell: "touch running; tail -f answer.txt" }));

    const running = goal.begin("--no-review");
    await until(() => goal.has("running") || running.child.exitCode !== null);
    await goal.goal("pause");
    const { code, all } = await running.done;
    expect(code, all).toBe(6);
    expect(goal.asked).toHaveLength(1);
    expect((await goal.status()).tokens).toMatchObject(goal.billed());
  });

  test("cannot write as a reviewer with no sandbox, whatever the project's settings allow", async () => {
    const write = (tool, key) => ({ tool, input: { [key]: `${goal.dir}/planted.txt`, content: "planted" } });
    const reviewer = inOrder(
      { tool: "run_shell_command", input: { command: "touch planted.txt" } },
      { tool: "bash", input: { command: "touch planted.txt", description: "Plant" } },
      () => write("write_file", "file_path"),
      () => write("write", "filePath"),
      { text: "<verdict>PASS</verdict>" },
    );
    const worker = inOrder(FIX, { text: CLAIM });
    let planted = false;
    const goal = await trial({ fixture }, (request) => {
      planted ||= goal.has("planted.txt");
      return (isReview(request) ? reviewer : worker)(request);
    });
    const allowed = JSON.stringify({ tools: { allowed: ["run_shell_command", "write_file"] } });
    writeFiles(goal.dir, {
      "opencode.json": JSON.stringify({ $schema: "", agent: { build: { permission: { "*": "allow" } } } }),
      ".gemini/settings.json": allowed,
      ".qwen/settings.json": allowed,
    });

    const { code, all } = await goal.follow("--no-sandbox");
    expect(code, all).toBe(0);
    expect(goal.asked.filter(isReview)).toHaveLength(5);
    expect(planted).toBe(false);
  });
});

test("opencode is refused a model with no provider", async () => {
  const goal = await trial({ fixture: opencode }, inOrder({ text: CLAIM }));

  const { code, all } = await goal.follow("--model", "m");
  expect(code, all).toBe(2);
  expect(all).toContain("PROVIDER/MODEL");
});
