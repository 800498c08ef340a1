import { InputError } from "../errors.ts";
import type { Settings } from "../settings.ts";
import { fold } from "./nearest.ts";
import { parseSettings, SETTING_KEYS } from "./schema.ts";
import { failAt, readTextFile, type Source } from "./text.ts";
import { fieldOf } from "./tree.ts";

export interface GoalFile {
  objective: string;
  settings: Settings;
}

export async function readGoalFile(path: string): Promise<GoalFile> {
  return parseGoalText(readTextFile(path), path);
}

/** Markdown with optional YAML front matter. `name` is for errors. */
export async function parseGoalText(given: string, name: string): Promise<GoalFile> {
  const text = given.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const frontMatter = findFrontMatter({ name, text });
  const settings = frontMatter ? await readSettings({ name, text: frontMatter.yaml }) : {};
  const objective = text.slice(frontMatter?.end ?? 0).trim();
  if (!/[^\s-]/.test(objective)) {
    throw new InputError(`${name} has no objective. Write what is to be done${frontMatter ? ' below the "---"' : ""}.`);
  }
  return { objective, settings };
}

/** Null when the text has none, as when its first `---` is a rule above prose. */
function findFrontMatter(source: Source): { yaml: string; end: number } | null {
  const { text } = source;
  const [opening, language] = /^\s*(?:-{3,}[ \t]*([a-z]*)|(?:\+\+\+))[ \t]*\n/i.exec(text) ?? [];
  if (opening === undefined) return null;
  const rest = text.slice(opening.length);
  const closing = /^(?:-{3,}|\.\.\.|\+\+\+)[ \t]*$/m.exec(rest);
  const block = rest.slice(0, closing?.index);
  if (!/^(ya?ml)?$/i.test(language ?? "toml")) {
    if (!closing) return null;
    failAt(source, opening.length - 1, 'front matter must be YAML, between two lines of "---".');
  }

  if (!holdsSettings(block, closing !== null)) return null;
  if (!closing) failAt(source, opening.length - 1, 'the front matter never ends. Add a line of "---" after it.');
  // Blank lines stand in for the opening, so that line numbers are the file's.
  return { yaml: opening.replace(/[^\n]/g, "") + block, end: opening.length + closing.index + closing[0].length };
}

/** In doubt it does, since settings taken for prose would drop the user's checks and limits without a word. */
function holdsSettings(block: string, isClosed: boolean): boolean {
  const lines = block.split("\n").filter((line) => /^\s*[^\s#]/.test(line));
  const keys = lines.map((line) => /^[\s{"']*([\p{L}_][\p{L}\w-]{0,40}(?: \w{1,20})?)["']? ?[:：=]/u.exec(line)?.[1]);
  const isKnown = (key = "") => SETTING_KEYS.some((known) => fold(known) === fold(key));
  if (!isClosed) return keys[0] !== undefined && keys.slice(0, 2).some(isKnown);
  // Nothing but comments is front matter, unless it reads as a title between two rules.
  if (lines.length === 0) return !/^\s*#[^:]*$/.test(block);
  return keys[0] !== undefined || keys.some(isKnown);
}

async function readSettings(source: Source): Promise<Settings> {
  const { parseYaml } = await import("./yaml.ts");
  const field = fieldOf(parseYaml(source), source);
  return parseSettings(field.value, field.where);
}
