import { execSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { withoutTrust, withTrust } from "../../src/hooks/install/codex-trust.ts";
import { installationFor } from "../../src/hooks/install/hosts.ts";
import { withHooks, withoutHooks } from "../../src/hooks/install/settings.ts";
import { project } from "../support/goal.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const SETTINGS = ".claude/settings.json";
const OWN = `{
\t// Mine.
\t"env": { "KEY": "sk-secret" },
\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] } // Also mine.
}
`;

function user(files = {}) {
  const place = project({}, { repo: false, env: { GOAL_HOME: scratchDir() } });
  writeFiles(place.home, files);
  const all = () => readdirSync(place.home, { recursive: true }).sort();
  return { ...place, all, bytes: (path) => readFileSync(join(place.home, path)) };
}

test.for(["claude", "opencode", "pi", "gemini", "qwen", "openclaw"])(
  "%s: dry run, install, repeat, uninstall",
  async (name) => {
    const { goal, all, home } = user();
    const planned = await goal("install", name, "--dry-run");
    expect(all()).toEqual([]);
    const { stdout } = await goal("install", name);
    const files = all().filter((path) => statSync(join(home, path)).isFile());
    expect(files.length).toBeGreaterThan(0);
    for (const path of files)
      for (const shown of [planned.stdout, stdout]) expect(shown).toContain(`Create ${join(home, path)}`);
    expect((await goal("install", name)).stdout).toMatch(/^Goalpost is already installed/);
    await goal("uninstall", name);
    expect(all()).toEqual([]);
    expect((await goal("uninstall", name)).stdout).toContain("is not installed");
  },
);

test.for([
  ["comments and tabs", Buffer.from(OWN)],
  ["a byte-order mark and CRLF", Buffer.from(`\uFEFF${OWN.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${OWN}`, "utf16le")],
])("settings with %s are kept, and come back byte for byte", async ([name, original]) => {
  const { goal, bytes } = user({ [SETTINGS]: original });
  expect((await goal("install", "claude")).all).not.toContain("sk-secret");
  const text = new TextDecoder(name === "UTF-16" ? "utf-16le" : "utf-8").decode(bytes(SETTINGS));
  expect(text).toMatch(/\/\/ Mine\..*\/\/ Also mine\./s);
  const { env, hooks } = parse(text);
  expect(env).toEqual({ KEY: "sk-secret" });
  expect(hooks.Stop.map(({ hooks }) => hooks[0].command)).toEqual([
    "say done",
    expect.stringMatching(/hook claude stop$/),
  ]);
  await goal("uninstall", "claude");
  expect(bytes(SETTINGS)).toEqual(original);
});

test("the installed command runs with no PATH, and its timeout is above any check's", async () => {
  const { goal, bytes, env } = user();
  await goal("install", "claude");
  const [{ command, timeout }] = JSON.parse(bytes(SETTINGS)).hooks.UserPromptSubmit[0].hooks;
  const input = JSON.stringify({ session_id: "one", prompt: "/goalpost" });
  expect(String(execSync(command, { input, env: { ...env, PATH: "" } }))).toContain("This conversation has no goal");
  expect(timeout).toBeGreaterThan(24 * 86_400);
});

test("a linked, private settings file stays so, and later edits outlive uninstalling", async () => {
  const { goal, home, bytes } = user({ "dotfiles/claude.json": "{}\n", ".claude/other": "" });
  chmodSync(join(home, "dotfiles/claude.json"), 0o600);
  symlinkSync("../dotfiles/claude.json", join(home, SETTINGS));
  await goal("install", "claude");
  expect(lstatSync(join(home, SETTINGS)).isSymbolicLink()).toBe(true);
  expect(statSync(join(home, SETTINGS)).mode & 0o777).toBe(0o600);

  const settings = JSON.parse(bytes(SETTINGS));
  const mine = { type: "command", command: "say done" };
  settings.hooks.Stop[0].hooks.push(mine);
  settings.hooks.Stop[0].hooks[0].command = "/old/node '/old place/bin/goal.cjs' hook claude stop";
  writeFiles(home, { [SETTINGS]: JSON.stringify({ ...settings, model: "opus" }) });
  await goal("install", "claude");
  expect(String(bytes(SETTINGS))).not.toContain("/old");
  await goal("uninstall", "claude");
  expect(JSON.parse(bytes(SETTINGS))).toEqual({ hooks: { Stop: [{ hooks: [mine] }] }, model: "opus" });
});

test.for([
  ["claude", SETTINGS, '{\n"model": "opus",,\n}', "settings.json:2: this is not valid JSON"],
  ["claude", SETTINGS, "[]", "the file should hold an object"],
  ["claude", SETTINGS, '{"hooks": {"Stop": {}}}', '"hooks.Stop" should hold an array'],
  ["claude", SETTINGS, '{"hooks": {}, "hooks": {}}', '"hooks" is given twice'],
  ["claude", ".claude/commands/goalpost.md", "My own command.", "Goalpost did not write it"],
  ["codex", ".codex/config.toml", "\nmodel = ", "config.toml:2: this is not valid TOML"],
  ["codex", ".codex/config.toml", "", "codex is not on PATH"],
  ["cluade", SETTINGS, "{}", '"claude"'],
])("%s with %s as %j is refused, and nothing is touched", async ([name, path, text, cause]) => {
  const { start, all, bytes, home } = user({ [path]: text });
  const before = all();
  const { done } = start(["install", name], { env: { PATH: home } });
  expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect([all(), String(bytes(path))]).toEqual([before, text]);
});

test("an agent's own variable moves the files", async () => {
  const { start, home } = user();
  await start(["install", "claude"], { env: { CLAUDE_CONFIG_DIR: join(home, "elsewhere") } }).done;
  expect(existsSync(join(home, "elsewhere/settings.json"))).toBe(true);
});

test("any settings, however they are laid out, keep their values and come back as they were", async () => {
  const { settings } = installationFor("qwen", { HOME: "/home" });
  const groups = fc.array(fc.record({ hooks: fc.array(fc.record({ command: fc.string() })) }), { maxLength: 2 });
  const hooks = fc.record({ Stop: groups, PreToolUse: groups }, { requiredKeys: [] });
  const owned = fc.record(
    { a: fc.jsonValue(), hooks, stopHookBlockingCap: fc.constantFrom(3, 100) },
    { requiredKeys: [] },
  );
  const comment = fc.constantFrom("", " // a, }", " /* b, ] */");
  const property = fc.property(owned, fc.constantFrom(0, 2, "\t"), comment, (value, indent, note) => {
    const text = JSON.stringify(value, null, indent).replaceAll("\n", `${note}\n`);
    const made = new Set();
    const installed = withHooks(settings, text, made);
    const errors = [];
    const read = parse(installed, errors);
    expect(errors).toEqual([]);
    expect(read.hooks.Stop).toHaveLength((value.hooks?.Stop?.length ?? 0) + 1);
    expect(read.stopHookBlockingCap).toBe(value.stopHookBlockingCap ?? 100);
    expect(withHooks(settings, installed, made)).toBe(installed);
    expect(withoutHooks(settings, installed, made)).toBe(text);
  });
  await fc.assert(property, { seed: 8, numRuns: 300 });
});

test.for(["", 'model = "a"', 'model = "a"\n', '# Mine.\r\n[hooks.state."b"]\r\ntrusted_hash = "c"\r\n'])(
  "trust is added to the Codex config %j, renewed, and taken out again",
  (config) => {
    const hook = { key: "/a $&/hooks.json:stop:0:0", currentHash: "old" };
    const renewed = withTrust(withTrust(config, [hook, { ...hook, key: "d" }]), [{ ...hook, currentHash: "new" }]);
    expect(parseToml(renewed).hooks.state[hook.key]).toEqual({ trusted_hash: "new" });
    expect(withoutTrust(renewed)).toBe(config);
  },
);
