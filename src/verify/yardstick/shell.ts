import { posix } from "node:path";

/** A program and its arguments, without the variables and wrappers before it. */
export interface SimpleCommand {
  words: string[];
  /** Relative to the workspace. */
  cwd: string;
  /** Its output is read by another command, which makes it the one that is judged. */
  observed: boolean;
}

const TOKEN =
  /#.*|\d?>&\d|&&|\|\||[$<]\(|[;&|()`\n]|\d?[<>]+|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\$(?!\()|[^\s;&|()<>`"'\\$])+/g;
const WRAPPER =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|elif|else|do|while|until|exec|command|env|time|timeout|nice|xvfb-run|npx|bunx|uvx|cross-env|c8|nyc)$/s;
const TWO_WORD_WRAPPER = /^((uv|poetry|pdm|pipenv|hatch|coverage) run|(npm|pnpm|yarn|bundle) (exec|dlx))$/;
export const SHELL = /^(ba|z|da)?sh$/;

/** The commands in a shell script, as far as they show without running it. */
export function simpleCommands(script: string, start: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  const groups: { cwd: string; captured: boolean }[] = [];
  let cwd = start;
  let words: string[] = [];
  let isRedirect = false;

  function end(piped: boolean) {
    const bare = unwrapped(words);
    const [program = "", ...args] = bare;
    const inline = SHELL.test(posix.basename(program)) ? args.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    words = [];
    if (program === "cd") cwd = posix.join(cwd, args[0] ?? ".");
    else if (inline >= 0) commands.push(...simpleCommands(args[inline + 1] ?? "", cwd));
    else if (program) commands.push({ words: bare, cwd, observed: piped || groups.some((group) => group.captured) });
  }

  for (const [token] of script.replaceAll("\\\n", " ").matchAll(TOKEN)) {
    if (/^#|^\d?>&/.test(token)) continue;
    if (/^(&&|\|\||[$<]\(|[;&|()`\n])$/.test(token)) {
      end(token === "|");
      if (token.endsWith("(")) groups.push({ cwd, captured: token !== "(" });
      if (token === ")") cwd = groups.pop()?.cwd ?? cwd;
    } else if (!isRedirect && !/^\d?[<>]/.test(token)) {
      words.push(token.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
    }
    isRedirect = /^\d?[<>]+$/.test(token);
  }
  end(false);
  return commands;
}

function unwrapped(words: string[]): string[] {
  for (let at = 0; at < words.length; at++) {
    if (TWO_WORD_WRAPPER.test(`${words[at]} ${words[at + 1]}`)) at++;
    else if (!WRAPPER.test(words[at] ?? "")) return words.slice(at);
  }
  return [];
}
