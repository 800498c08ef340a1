import { posix } from "node:path";
import picomatch from "picomatch";
import { captures } from "../patterns.ts";
import { parseTable, realScript, tableAt } from "../tables.ts";
import { type Call, callsOf } from "./calls.ts";
import { judgingParts, type MakeJudges } from "./mixed/makefile.ts";
import { languageOf, roleByName } from "./paths.ts";
import { simpleCommands } from "./shell.ts";
import type { Start } from "./start.ts";

/** All that the checks called at the start. */
export interface Reach {
  /** The text of every command on the way. */
  commands: string;
  /** Files and folders that only judge. */
  judges: Set<string>;
  /** Programs that may both judge and be judged. */
  both: Set<string>;
  /** Names of scripts, by package.json. */
  scripts: Map<string, Set<string>>;
  makefiles: Map<string, MakeJudges>;
  /** Paths where a new file would be found first, or would make a target look up to date. */
  shadows: Set<string>;
}

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const OWN_FOLDER = /\$\(dirname "?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)|\$\{0%\/\*\}/g;

export async function reachOf(lines: string[], start: Start): Promise<Reach> {
  const reach: Reach = {
    commands: "",
    judges: new Set(),
    both: new Set(),
    scripts: new Map(),
    makefiles: new Map(),
    shadows: new Set(),
  };
  const seen = new Set<string>();

  async function shell(script: string, cwd: string) {
    reach.commands += `${script.replace(/^\s*#.*/gm, "")}\n`;
    // A variable at the head of a path is nearly always the project's root.
    const commands = simpleCommands(script.replace(/\$\{?\w+\}?\//g, "./"), cwd);
    for (const call of commands.flatMap(callsOf)) await follow(call);
  }

  async function follow(call: Call) {
    if (seen.has(JSON.stringify(call))) return;
    seen.add(JSON.stringify(call));
    if (call.kind === "scripts") await scripts(call);
    else if (call.kind === "make") await make(call);
    else if (call.role !== "product") await file(call);
  }

  async function scripts({ dir, names, everywhere }: Call & { kind: "scripts" }) {
    const paths = everywhere ? await start.paths(/(^|\/)package\.json$/) : [posix.join(dir, "package.json")];
    const isCalled = picomatch(names.filter(Boolean));
    for (const [path, text] of await start.texts(paths)) {
      const manifest = parseTable(text);
      const called = Object.keys(tableAt(manifest, "scripts")).filter(
        (name) => isCalled(name) && realScript(manifest, name),
      );
      const withHooks = called.flatMap((name) => [`pre${name}`, name, `post${name}`]);
      reach.scripts.set(path, new Set([...(reach.scripts.get(path) ?? []), ...withHooks]));
      for (const name of withHooks) await shell(realScript(manifest, name) ?? "", posix.dirname(path));
    }
  }

  async function make({ dir, file, targets }: Call & { kind: "make" }) {
    const candidates = (file ? [file] : MAKEFILES).map((name) => posix.join(dir, name));
    const [main] = await start.texts(candidates);
    if (!main) return;
    const included = captures(main[1], /^-?include +(.*)/gm).flatMap((names) => names.split(/\s+/));
    const texts = await start.texts([main[0], ...included.map((name) => posix.join(dir, name))]);
    const { judges, recipes } = judgingParts([...texts.values()].join("\n"), targets);
    for (const path of texts.keys())
      reach.makefiles.set(path, new Set([...(reach.makefiles.get(path) ?? []), ...judges]));
    for (const path of candidates.slice(0, candidates.indexOf(main[0]))) reach.shadows.add(path);
    for (const name of [...judges, ...included]) reach.shadows.add(posix.join(dir, name));
    for (const recipe of recipes) await shell(recipe, dir);
  }

  async function file({ path, role, runs }: Call & { kind: "file" }) {
    const text = (await start.texts([path])).get(path);
    // A program that did not exist yet is the agent's to write.
    if (text === undefined && runs) return;
    (role === "judge" ? reach.judges : reach.both).add(path);
    if (text === undefined || !runs) return;
    const dir = posix.dirname(path);
    if (/^#!.*sh\b/.test(text) || (!languageOf(path) && !text.startsWith("#!") && !text.includes("\0"))) {
      await shell(text.replace(OWN_FOLDER, dir), ".");
      // The script may have gone to its own folder in a way that cannot be read.
      if (dir !== ".") await shell(text.replace(OWN_FOLDER, "."), dir);
    } else if (role === "judge") {
      const mentioned = captures(text, /["']([\w./-]+\.\w+)["']/g).map((name) => posix.join(dir, name));
      for (const other of mentioned.filter((name) => isHelper(name, dir))) reach.judges.add(other);
    }
  }

  for (const line of lines) await shell(line, ".");
  return reach;
}

/** What a judge loads is mostly the product, so only a telling name beside it counts. */
function isHelper(path: string, dir: string): boolean {
  const name = posix.basename(path);
  if (/expected|golden|^cases\./i.test(name)) return true;
  return dir !== "." && path.startsWith(`${dir}/`) && roleByName(path) === "judge";
}
