import { join } from "node:path";
import { expect, test } from "vitest";
import { configPath, readConfig } from "../../../src/goal/input/config.ts";
import { scratchDir } from "../../support/scratch.ts";
import { lines, SAVED } from "../../tasks/samples.ts";

function read(bytes) {
  const home = scratchDir({ "goalpost/config.toml": bytes });
  return readConfig({ HOME: "/home/me", XDG_CONFIG_HOME: home });
}

test("the config is in the platform's folder", () => {
  const file = join("goalpost", "config.toml");
  expect(configPath({ HOME: "/h", XDG_CONFIG_HOME: "relative" }, "linux")).toBe(join("/h/.config", file));
  expect(configPath({ HOME: "/h" }, "darwin")).toBe(join("/h/Library/Application Support", file));
});

test("no config is no settings", async () => {
  expect(await readConfig({ XDG_CONFIG_HOME: scratchDir() })).toEqual({});
});

test.each(Object.entries(SAVED))("reads a config saved with %s", async (_, save) => {
  const text = lines(
    'Agent = "Mine"',
    'commit = "false"',
    "[budget]",
    '  tokens = "1.5M"',
    "[agents.mine]",
    '  command = "./go"',
    '  writable = "~/.mine"',
  );
  expect(await read(save(text))).toMatchObject({
    agent: ["mine"],
    commit: false,
    budget: { tokens: 1_500_000 },
    agents: { mine: { command: "./go", protocol: "text", writable: ["/home/me/.mine"] } },
  });
});

test("reads no-break spaces round a key", async () => {
  expect(await read('model\u00A0=\u00A0"x"')).toEqual({ model: "x" });
});

test("errors name the line", async () => {
  await expect(read("# turns = 1\n[budget]\nturns = 0")).rejects.toThrow(
    /config.toml:3: turns: expected a whole number/,
  );
  await expect(read('\nmodle = "x"')).rejects.toThrow(/config.toml:2: unknown key "modle". Did you mean "model"/);
});

test("a syntax error does not quote the line, which may hold a secret", async () => {
  const { message } = await read("\nnotify = https://example.com/s3cret").catch((error) => error);
  expect(message).toMatch(/config.toml:2: /);
  expect(message).not.toContain("s3cret");
});
