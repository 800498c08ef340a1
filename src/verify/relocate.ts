import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { shellQuote } from "../process/program.ts";

const WORD = /"[^"]*"|'[^']*'|[^\s"';&|<>()=]+/g;
/** A worktree may lack these, and they hold none of the agent's work. */
const INSTALLED = "/(\\.?venv|node_modules)/";

/**
 * A check that was written for the goal's `folder`, as it must run in `dir`, which is a worktree or a copy. A path into
 * the folder must lead to the work that is judged, and a path out of it, such as `../holdout`, to where it did.
 */
export function relocated(command: string, folder: string, dir: string): string {
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  const inside = new RegExp(`(?<![\\w./-])${literal}(?![\\w.-]|${INSTALLED})`, "g");
  const leadsOut = (path: string) => {
    const beforeGlob = path.replace(/[^/]*[*?].*/, "");
    return path.startsWith("../") && existsSync(resolve(folder, beforeGlob)) && !existsSync(resolve(dir, beforeGlob));
  };
  return command.replace(WORD, (word) => {
    const quote = /^["']/.exec(word)?.[0] ?? "";
    const path = quote ? word.slice(1, -1) : word;
    if (leadsOut(path)) return shellQuote(dirname(folder)) + quote + path.slice("..".length) + quote;
    return word.replace(inside, () => (quote ? dir : shellQuote(dir)));
  });
}
