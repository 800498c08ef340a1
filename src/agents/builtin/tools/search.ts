import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { plain } from "../../../goal/text.ts";
import { boundedOutput, lineReader } from "../../../process/output.ts";
import { contains } from "../../../process/sandbox/rules.ts";
import { runCommand } from "./command.ts";
import { locate } from "./places.ts";
import type { Tool, ToolContext } from "./tool.ts";

const LONGEST_LINE = 400;
const MAX_SECONDS = 60;

/** `git grep` knows what is ignored, and in a process of its own a runaway pattern cannot hold up a stop. */
export const search: Tool<{ pattern?: string; path?: string; glob?: string; ignored?: boolean }> = {
  name: "search",
  description:
    "Find lines that match a regular expression; with no pattern, list files. Narrow it by path or glob (*.ts). Set ignored to include what git ignores.",
  parameters: {
    type: "object",
    properties: {
      pattern: { type: "string" },
      path: { type: "string" },
      glob: { type: "string" },
      ignored: { type: "boolean" },
    },
    required: [],
  },
  async run({ pattern, path = ".", glob, ignored }, context) {
    const real = locate(context.turn, path, "read");
    const stats = statSync(real, { throwIfNoEntry: false });
    if (!stats?.isFile() && !stats?.isDirectory()) throw new Error(`There is no file or folder ${path}.`);
    // Outside a repository, git reads no ignore file above the folder that it runs in.
    const root = locate(context.turn, ".", "read");
    const nearest = stats.isFile() ? dirname(real) : real;
    const folder = contains(root, real) ? root : nearest;
    const within = relative(folder, real) || ".";
    const files = glob && stats.isDirectory() ? pathspecs(within, glob) : [`:(literal)${within}`];
    const filter = [ignored || stats.isFile() ? "--no-exclude-standard" : "--exclude-standard", "--", ...files];
    // The files that lack a random text are all the files, empty ones included.
    if (!pattern) return grep(["-LF", "-e", randomUUID(), ...filter], folder, context);
    return grep(["-nIP", "-e", `(*ANYCRLF)${pattern}`, ...filter], folder, context).catch((error: Error) => {
      // Some builds of git have only POSIX expressions.
      if (!error.message.includes("USE_LIBPCRE")) throw error;
      return grep(["-nIE", "-e", pattern, ...filter], folder, context);
    });
  },
};

/** Git's globs have no braces, and one with no slash should match at any depth. */
function pathspecs(folder: string, glob: string): string[] {
  const start = `:(glob)${folder.replace(/[*?[\\]/g, "\\$&")}/${glob.includes("/") ? "" : "**/"}`;
  const [, before = glob, choices = "", after = ""] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(glob) ?? [];
  return choices.split(",").map((choice) => start + before + choice + after);
}

async function grep(args: string[], folder: string, context: ToolContext): Promise<string> {
  const place = relative(locate(context.turn, ".", "read"), folder);
  const full = new AbortController();
  const late = AbortSignal.timeout(MAX_SECONDS * 1000);
  const errors = boundedOutput(500, 0);
  let found = "";
  const lines = lineReader((line) => {
    if (found.length + line.length > context.maxChars) full.abort();
    if (!full.signal.aborted) found += `${place && `${place}/`}${plain(line)}\n`;
  }, LONGEST_LINE);
  const git = ["git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false"] as const;
  const exit = await runCommand(context, {
    run: [...git, "grep", "--no-index", "--no-color", "--no-column", "--no-full-name", ...args],
    cwd: folder,
    onStdout: lines.push,
    onStderr: errors.push,
    signal: AbortSignal.any([full.signal, late]),
  });
  if (full.signal.aborted) return `${found}[There is more. Narrow the search.]`;
  if (late.aborted) throw new Error(`The search took over ${MAX_SECONDS} s. Narrow it.`);
  if (exit.code === 0 || (exit.code === 1 && !errors.text())) return found.trimEnd() || "Nothing found.";
  throw new Error(errors.text().replace("(*ANYCRLF)", "").trim() || "The search was stopped.");
}
