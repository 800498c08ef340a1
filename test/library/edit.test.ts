import { expect, test } from "vitest";
import { storedGoal } from "../support/library.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

test("a cost limit that was refused for want of a price is taken once the config has one", async () => {
  const config = scratchDir();
  const { goal } = await storedGoal({
    agent: "builtin",
    model: "own-model",
    // The goal never runs, so nothing is sent there.
    baseUrl: "http://model.invalid/v1",
    sandbox: false,
    env: { XDG_CONFIG_HOME: config },
  });
  await expect(goal.edit({ budget: { cost: 5 } })).rejects.toThrow("Add it under [prices] in your config");

  writeFiles(config, { "goalpost/config.toml": "[prices.own-model]\ninput = 1\noutput = 2\n" });
  await goal.edit({ budget: { cost: 5 } });
  expect(goal.status().budget.cost).toBe(5);
});
