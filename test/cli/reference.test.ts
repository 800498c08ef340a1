import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { SETTING_KEYS } from "../../src/goal/input/schema.ts";
import { EXIT_CODES } from "../../src/goal/status.ts";

const page = readFileSync(new URL("../../docs/commands.md", import.meta.url), "utf8");
const section = (heading) => page.split(/^## /m).find((text) => text.startsWith(heading));
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word);
const flagsIn = (text) => found(text, /(--[a-z][a-z-]*)/g);

/** The cells of the section's first table, below its heading. */
function rowsOf(heading) {
  const lines = /(^\|.*\n)+/m.exec(section(heading))[0].trim().split("\n");
  return lines.slice(2).map((line) => line.split("|").slice(1, -1));
}

const program = buildProgram(() => {});
const commands = program.createHelp().visibleCommands(program);
const shown = (command) => flagsIn(command.helpInformation().replace(/(?<=\S) {2}.*|^ {8}.*/gm, ""));
const accepted = (command) => [...command.options.map(({ long }) => long), "--help"];

const settingFlags = rowsOf("Settings").flatMap(([, flags]) => flagsIn(flags));
/** The flags that several commands share are told of in the text round the table. */
const sharedFlags = flagsIn(section("Commands").replace(/^\|.*/gm, "") + page.split(/^## /m)[0]);

test("the page lists the commands that --help lists", () => {
  const listed = rowsOf("Commands").flatMap(([usage]) => found(usage, /`goal (\w+)/g));
  expect(listed.sort()).toEqual(commands.map((command) => command.name()).sort());
});

describe.each(commands.map((command) => [command.name(), command]))("goal %s", (name, command) => {
  const row = rowsOf("Commands").find(([usage]) => found(usage, /`goal (\w+)/g).includes(name));

  test("has the page's arguments", () => {
    const usage = new RegExp(`\`goal ${name}\\b(.*?)\``).exec(row[0])[1];
    const words = command.registeredArguments.map((argument) => {
      const word = argument.name().toUpperCase();
      return argument.required ? word : `[${word}]`;
    });
    expect(usage.trim()).toBe(words.join(" "));
  });

  test("takes the page's flags, and --help shows no other", () => {
    const own = flagsIn(row[2]);
    const settings = ["run", "follow", "plan", "edit", "resume"].includes(name) ? settingFlags : [];
    expect(shown(command)).toContain("--help");
    expect(own.filter((flag) => !accepted(command).includes(flag))).toEqual([]);
    expect(shown(command).filter((flag) => ![...own, ...settings, ...sharedFlags].includes(flag))).toEqual([]);
  });
});

test("every flag of a setting is one of `goal run`, and every shared flag is some command's", () => {
  const run = commands.find((command) => command.name() === "run");
  expect(settingFlags.filter((flag) => !accepted(run).includes(flag))).toEqual([]);
  expect(sharedFlags.filter((flag) => ![program, ...commands].flatMap(accepted).includes(flag))).toEqual([]);
});

test("the page lists the keys that a goal file takes", () => {
  const listed = rowsOf("Settings").flatMap(([keys]) => found(keys, /`(\w+)`/g));
  expect(listed.sort()).toEqual([...SETTING_KEYS].sort());
});

test("the page gives each state's exit code", () => {
  const listed = rowsOf("States").map(([status, , , code]) => [
    found(status, /`(\w+)`/g)[0],
    Number.parseInt(code, 10),
  ]);
  const { active: _, ...stopped } = EXIT_CODES;
  expect(Object.fromEntries(listed.filter(([status]) => status !== "active"))).toEqual(stopped);
});
