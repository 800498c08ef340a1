import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Env, homeOf, withHome, xdgFolder } from "../env.ts";
import { InputError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import type { KeyPath } from "./field.ts";
import { parseSettings } from "./schema.ts";
import { lineAt, readTextFile, withPlainSpaces } from "./text.ts";

const KEY_AND_EQUALS = /^[\w. \t\u00A0-]*(?:=[ \u00A0]*)?/gm;

export function configPath(env: Env, platform = process.platform): string {
  const usual = platform === "darwin" ? "Library/Application Support" : ".config";
  return join(xdgFolder(env, "CONFIG") ?? join(homeOf(env), usual), "goalpost", "config.toml");
}

export async function readConfig(env: Env): Promise<Settings> {
  const path = configPath(env);
  if (!existsSync(path)) return {};
  const text = withPlainSpaces(readTextFile(path).replace(/\r\n?/g, "\n"), KEY_AND_EQUALS);
  const settings = parseSettings(await parseToml(text, path), (keyPath) => `${path}:${lineOfKey(text, keyPath)}`);
  for (const agent of Object.values(settings.agents ?? {})) {
    agent.writable = agent.writable.map((folder) => resolve(homeOf(env), withHome(folder, env)));
  }
  return settings;
}

async function parseToml(text: string, path: string): Promise<unknown> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, which can hold a webhook's secret.
    const [cause] = error.message.split("\n");
    throw new InputError(`${path}:${error.line}: ${cause}. Write key = "value", with any text in quotes.`);
  }
}

/** The parser keeps no places, so this follows the path's keys down the text. */
function lineOfKey(text: string, keyPath: KeyPath): number {
  const code = text.replace(/^[ \t]*#.*/gm, (comment) => " ".repeat(comment.length));
  let offset = 0;
  for (const key of keyPath.filter((step) => typeof step === "string")) {
    const name = key.slice(0, 200).replace(/[^\w]/g, "[^]");
    const pattern = new RegExp(String.raw`(?<![\w-])${name}["']?[ \t]*[=.\]]`, "g");
    pattern.lastIndex = offset;
    offset = pattern.exec(code)?.index ?? offset;
  }
  return lineAt(text, offset);
}
