import type { Command } from "commander";
import type { FileChange } from "../hooks/install/files.ts";
import * as installer from "../hooks/install/install.ts";
import { commandIn } from "../hooks/protocol.ts";
import { lines } from "../views/line.ts";
import { print, printText } from "./output.ts";
import type { Action } from "./program.ts";

export const install: Action = async (command) => {
  const { host, options, changed } = requestOf(command);
  const note = await installer.install(host, options);
  if (note) printText(note);
  if (options.dryRun) return void printText("Nothing was written.");
  const use =
    host === "openclaw"
      ? "Its next session has the skill."
      : `In a new session, type: ${commandIn(host)} OBJECTIVE --check "COMMAND"`;
  return void printText(`Goalpost is ${changed.length > 0 ? "" : "already "}installed in ${host}. ${use}`);
};

export const uninstall: Action = (command) => {
  const { host, options, changed } = requestOf(command);
  installer.uninstall(host, options);
  if (changed.length === 0) return void printText(`Goalpost is not installed in ${host}.`);
  return void printText(options.dryRun ? "Nothing was written." : `Goalpost is removed from ${host}.`);
};

function requestOf(command: Command) {
  const changed: string[] = [];
  function onChange(change: FileChange): void {
    changed.push(change.path);
    printChange(change);
  }
  const options = { env: process.env, dryRun: Boolean(command.opts().dryRun), onChange };
  return { host: (command.args[0] ?? "").toLowerCase(), options, changed };
}

function printChange({ path, before, after, added }: FileChange): void {
  print(lines("heading", `${before === null ? "Create" : after === null ? "Remove" : "Change"} ${path}`));
  if (added) print(lines("good", added.trim(), "  + "));
}
