import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { parse, TomlError } from "smol-toml";
import { InputError } from "../../goal/errors.ts";
import type { Env } from "../../process/types.ts";
import { OUR_COMMAND } from "./settings.ts";

/* Codex skips, without a word, any hook whose hash is not listed in its config. */

const PATIENCE_MS = 60_000;
const NOTE = "# written by goal install";
const OUR_TABLE = new RegExp(String.raw`\r?\n\[hooks\.state\..*\]\r?\ntrusted_hash = .* ${NOTE}`, "g");

export interface CodexHook {
  key: string;
  command?: string;
  currentHash: string;
  trustStatus: string;
  enabled: boolean;
}

/** Goalpost's hooks, as Codex sees them. */
export async function hooksSeenBy(codex: string, env: Env): Promise<CodexHook[]> {
  const options = { cwd: tmpdir(), env, timeout: PATIENCE_MS };
  const server = spawn(codex, ["app-server"], { ...options, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(server, "close");
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  server.stdin.on("error", () => {});
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "goalpost", version: "1" } } });
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 1) send({ id: 2, method: "hooks/list", params: {} });
      if (id !== 2) continue;
      const hooks: CodexHook[] = result?.data?.[0]?.hooks ?? [];
      return hooks.filter(({ command = "", enabled }) => enabled && OUR_COMMAND.test(command));
    }
    return [];
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await closed;
  }
}

export function withTrust(config: string, hooks: CodexHook[]): string {
  const eol = config.includes("\r\n") ? "\r\n" : "\n";
  return hooks.reduce((text, { key, currentHash }) => {
    const header = `[hooks.state.${JSON.stringify(key)}]`;
    const hash = `trusted_hash = ${JSON.stringify(currentHash)} ${NOTE}`;
    // The table may be left from a hook that stood in this place before.
    const at = text.indexOf(`${header}${eol}trusted_hash`);
    if (at >= 0) return text.slice(0, at) + text.slice(at).replace(/^trusted_hash.*/m, () => hash);
    // Before the last line end, so that taking it out leaves the file as it was, with or without one.
    return text.replace(/(?:\r?\n)?$/, (end) => eol + header + eol + hash + end);
  }, config);
}

export function withoutTrust(config: string): string {
  return config.replace(OUR_TABLE, "");
}

/** The line at which the text stops being TOML. The parser's message would quote the file, which can hold keys. */
export function brokenLine(config: string): number | null {
  try {
    parse(config);
    return null;
  } catch (error) {
    if (error instanceof TomlError) return error.line;
    throw error;
  }
}

export function requireToml(path: string, config: string): void {
  const line = brokenLine(config);
  if (line) throw new InputError(`${path}:${line}: this is not valid TOML. Mend the file, which was left as it is.`);
}
