import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../mcp/client.ts";
import { hosted } from "./support.ts";

const CHECK = 'touch inside; touch "$HOME/outside"';

test.for(["the goal command", "create_goal"])("a check from %s cannot write outside the workspace", async (way) => {
  const host = hosted({}, { config: "" });
  if (way === "create_goal") await (await connect(host)).call("create_goal", { objective: "Write.", checks: [CHECK] });
  else await host.type(`Write. --check '${CHECK}'`);
  expect(host.has("inside")).toBe(true);
  expect(existsSync(join(host.home, "outside"))).toBe(false);
  expect((await host.status()).checks).toMatchObject([{ passed: false }]);
});
