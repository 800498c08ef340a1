import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../../support/goal.ts";
import { startModel, steps } from "../../support/model/server.ts";

const TOKEN = "made-up-token-0123456789";

test("a key that is no provider's reaches commands, and neither the model nor the store", async () => {
  const model = await startModel(steps({ shell: "echo $DEPLOY_TOKEN | tee seen" }, { text: "Done." }));
  onTestFinished(model.close);
  const p = project({ ".gitignore": "seen\n" }, { env: { DEPLOY_TOKEN: TOKEN } });
  const agent = ["--agent", "builtin", "--model", "scripted", "--base-url", `${model.url}/v1`, "--no-sandbox"];
  await p.goal("run", "Deploy", "--check", "false", "--step", ...agent);

  const files = readdirSync(p.env.GOAL_HOME, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect([p.read("seen").trim(), model.requests.length]).toEqual([TOKEN, 2]);
  expect(stored + model.requests.map(({ raw }) => raw).join()).not.toContain(TOKEN);
});
