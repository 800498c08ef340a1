import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/process/program.ts";
import { contextOf, hosted, TYPED } from "./support.ts";

test("neither a flag nor a goal file can loosen what the user's config sets", async () => {
  const host = hosted({}, { config: "sandbox = false\n[budget]\nturns = 5\n" });
  const flags = {
    "--no-sandbox": '"sandbox"',
    "--notify-cmd true": '"notify"',
    "--reviewer-cmd true": '"review"',
    "--no-review": '"review"',
    "--agent-cmd true": '"agent"',
    "--allow test-changes": '"allow"',
    "--writable /": '"writable"',
    "--yardstick '!test/**'": '"yardstick"',
    "--max-turns 6": "turns above 5",
    "--max-time 9h": "time above 8h",
    "--max-tokens 1k": "reports no token usage",
    "--chekc true": "--check",
  };
  const keys = {
    "sandbox: false": '"sandbox"',
    "setup: touch x": '"setup"',
    "agents: { claude: { command: x } }": '"agents"',
    "budget: { turns: 99 }": "turns above 5",
    "checks: [{ run: x, hidden: true }]": "can be hidden",
  };
  for (const [flag, cause] of Object.entries(flags)) {
    expect(await host.type(`${TYPED} ${flag}`)).toEqual({ decision: "block", reason: expect.stringContaining(cause) });
  }
  for (const [key, cause] of Object.entries(keys)) {
    host.write({ "GOAL.md": `---\n${key}\n---\nFix it.\n` });
    expect((await host.type("GOAL.md")).reason).toContain(cause);
  }
  expect((await host.type(TYPED, { cwd: host.home })).reason).toContain("holds all of the user's files");
  expect(JSON.parse((await host.goal("list", "--json")).stdout)).toEqual([]);
});

test("the config's checks, protected paths and reviewer hold beside what is asked for", async () => {
  const reviewer = "echo 'No newline.'; echo '<verdict>FAIL</verdict>'";
  const config = `sandbox = false\nchecks = ["test -e a"]\nprotect = ["a"]\nreviewer_cmd = "${reviewer}"\n`;
  const host = hosted({ a: "mine" }, { config });
  expect(contextOf(await host.type(`${TYPED} --protect b`))).toMatch(/`test -e a`, `grep.*change them: a, b/s);
  host.write({ a: "changed", "answer.txt": "fixed\n" });
  expect((await host.stop()).reason).toContain("No newline.");
  expect(host.read("a")).toBe("mine");
});

test.runIf(process.platform === "linux")(
  "with no sandbox a check is refused with the fix, and never runs",
  async () => {
    const host = hosted({}, { config: "" });
    const bin = join(host.home, "bin");
    mkdirSync(bin);
    for (const name of ["git", "sh", "touch"]) symlinkSync(findProgram(name, host.env), join(bin, name));
    const { reason } = await host.type("Fix it. --check 'touch ran'", {}, { PATH: bin });
    expect(reason).toMatch(/bubblewrap.*sandbox = false in .*config\.toml/s);
    expect(host.has("ran")).toBe(false);
  },
);
