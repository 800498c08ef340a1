import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../goal/env.ts";
import { findProgram } from "../process/program.ts";
import { goalHome } from "../store/home.ts";

const BROWSER_START_MS = 60_000;

/**
 * Opens the user's browser. Any process can read a command line, so the browser is given a file that leads to the
 * address. The file lies in the store, which other users and the sandbox cannot read. Returns how to remove it early.
 */
export function openBrowser(url: string, env: Env): () => void {
  const opener = findProgram(process.platform === "darwin" ? "open" : "xdg-open", env);
  if (!opener) return () => {};
  const folder = mkdtempSync(join(goalHome(env), "page-"));
  const file = join(folder, "open.html");
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`, { mode: 0o600 });
  const remove = () => rmSync(folder, { recursive: true, force: true });
  spawn(opener, [file], { env, detached: true, stdio: "ignore" }).on("error", remove).unref();
  setTimeout(remove, BROWSER_START_MS).unref();
  return remove;
}
