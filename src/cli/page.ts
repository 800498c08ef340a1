import { once } from "node:events";
import { statSync, writeFileSync } from "node:fs";
import { InputError, messageOf } from "../goal/errors.ts";
import { findGoal } from "../library/find.ts";
import { openBrowser } from "../web/browser.ts";
import { reportHtml } from "../web/report.ts";
import { servePage } from "../web/server.ts";
import { interruptible } from "./attend.ts";
import { printText } from "./output.ts";
import type { Action } from "./program.ts";
import { withGoal } from "./with-goal.ts";

const HIGHEST_PORT = 65_535;

export const ui: Action = (command) => {
  const { id, port = "0", open } = command.opts();
  if (!/^\d+$/.test(port) || Number(port) > HIGHEST_PORT)
    throw new InputError(`--port: expected a number from 0 to ${HIGHEST_PORT}, but got ${JSON.stringify(port)}.`);
  const goal = findGoal({ id });
  goal?.close();

  return interruptible(async (signal) => {
    const stopped = once(signal, "abort");
    const { url, close } = await servePage({ env: process.env, port: Number(port), first: goal?.id ?? null });
    printText(`${url}\nWhoever has this address can steer your goals. Ctrl+C stops the page, and no goal.`);
    const cleanUp = open ? openBrowser(url, process.env) : undefined;
    await stopped;
    cleanUp?.();
    await close();
    return 0;
  });
};

export const report = withGoal("look", async (goal, command) => {
  const file: string | true = command.opts().html;
  if (file === true || file === "-") return void process.stdout.write(await reportHtml(goal));
  if (!/\.html?$/i.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${file} exists and is not named as an HTML file, so it was left alone. Choose another name.`);
  const html = await reportHtml(goal);
  try {
    writeFileSync(file, html, { mode: 0o600 });
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}`);
  }
  printText(`Wrote ${file}`);
});
