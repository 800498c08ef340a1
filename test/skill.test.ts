import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { GOAL, project, ROOT, until } from "./support/goal.ts";
import { writeFiles } from "./support/scratch.ts";

const SKILL = readFileSync(join(ROOT, "skills/goalpost/SKILL.md"), "utf8");
const blocks = (language) =>
  [...SKILL.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text);

/** A scripted agent. It plans, and then does what the test has put in its home. */
const AGENT = `
if [ "$GOAL_ROLE" = plan ]; then
  printf -- '- [ ] T1: Accept ISO dates\\n  - Check: \`test -e iso\`\\n\\nSTATUS: PLANNING_COMPLETE\\n' > IMPLEMENTATION_PLAN.md
else . "$HOME/work.sh"; fi`;

test("the front matter is in the Agent Skills format", () => {
  const { name, description, compatibility, ...others } = load(SKILL.split("---\n")[1]);
  expect([name, others]).toEqual(["goalpost", {}]);
  expect(description.length).toBeLessThanOrEqual(1024);
  expect(compatibility.length).toBeLessThanOrEqual(500);
});

test("every command that the skill shows does what it says", { timeout: 300_000 }, async () => {
  const manifest = JSON.stringify({ scripts: { test: "test -e iso" } });
  const place = project({ "package.json": manifest, "old.js": "old\n" });
  const config = `agent_cmd = 'sh "$HOME/agent.sh"'\npause_on = ["delete-file"]\n`;
  writeFiles(place.home, { ".config/goalpost/config.toml": config, "agent.sh": AGENT });
  const agentDoes = (script) => writeFiles(place.home, { "work.sh": script });

  const shown = blocks("sh").flatMap((block) => block.trim().split("\n"));
  const unrun = new Set(shown);
  async function run(start) {
    const line = shown.find((command) => command.startsWith(start));
    unrun.delete(line);
    const script = `goal() { "${process.execPath}" "${GOAL}" "$@"; }; ${line}`;
    return (await promisify(execFile)("sh", ["-c", script], { cwd: place.dir, env: place.env })).stdout;
  }
  const stopped = () =>
    until(async () => {
      const status = JSON.parse(await run("goal status"));
      return status.status !== "active" && !status.running && status;
    });

  expect(await run("goal doctor")).toContain("git");
  await run("goal init");
  expect(place.read("GOAL.md")).toContain("npm test");
  place.write({ "GOAL.md": blocks("text")[0] });

  agentDoes("sleep 600");
  await run("goal follow GOAL.md --detach");
  await run("goal say");
  await run("goal pause");
  expect((await stopped()).status).toBe("paused");
  expect(await run("goal log")).toContain("Keep the old function");
  await run("goal clear");
  expect((await stopped()).status).toBe("unmet");

  await run("goal plan");
  expect(await stopped()).toMatchObject({ status: "blocked", reason: "approval" });
  expect(await run("goal tasks")).toContain("Accept ISO dates");
  agentDoes("rm -f old.js; touch iso; echo '<promise>COMPLETE</promise>'");
  await run("goal follow GOAL.md --tasks");
  expect(await stopped()).toMatchObject({ status: "blocked", reason: "approval" });
  expect(await run("goal diff --held")).toContain("old.js");
  await run("goal reject");
  expect(place.has("old.js")).toBe(true);
  await run("goal resume");
  expect(await stopped()).toMatchObject({ reason: "approval", budget: { turns: 40 } });
  await run("goal approve");
  expect((await stopped()).status).toBe("complete");
  expect(await run("goal diff")).toContain("old.js");
  expect(await run("goal report")).toContain("npm test");
  expect([...unrun]).toEqual([]);
});
