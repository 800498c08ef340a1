import { type Command, CommanderError } from "commander";
import { withAgentArgs } from "../cli/flags.ts";
import { buildProgram } from "../cli/program.ts";
import { InputError } from "../goal/errors.ts";

const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/gs;
const QUOTED_TEXT = /^(?:"(?:\\.|[^"\\])*"|'[^']*')(?=\s+-|$)/s;
const FIRST_FLAG = /(?<=^|\s)--(?=[a-z])|$/;
/** The view shows one goal, in its own way. */
const NOT_HERE = ["json", "verbose", "id"];

/**
 * Reads `TEXT --flags` by the rules of one of the command line's commands. The text needs no quotes unless it holds a
 * flag; what follows it is split as a shell would, with nothing expanded.
 */
export function parsed(name: "run" | "resume" | "edit", line: string): Command {
  const [quoted] = QUOTED_TEXT.exec(line) ?? [];
  const end = quoted?.length ?? line.search(FIRST_FLAG);
  const text = quoted ? unquoted(quoted) : line.slice(0, end).trim();
  const rest = line.slice(end);
  const advice = text && !quoted ? " To keep a flag in the text, put the text in quotes." : "";
  if (rest.replace(WORD, "").trim())
    throw new InputError(`A quote is not closed in: ${rest}${advice && `\n${advice.trim()}`}`);

  const command = buildProgram(() => {}).commands.find((known) => known.name() === name);
  if (!command) throw new Error(`There is no command ${name}.`);
  const flags = withAgentArgs([name, ...(rest.match(WORD) ?? []).map(unquoted)]).slice(1);
  try {
    command
      .helpOption(false)
      .configureOutput({ outputError() {} })
      .action(() => {})
      .parse(flags, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const problem = error.message.replace(/^error: (.)/, (_, first) => first.toUpperCase()).replace("\n", " ");
    throw new InputError(`${problem.replace(/(?<![.)])$/, ".")}${advice}`);
  }
  const [stray] = command.args;
  if (stray !== undefined)
    throw new InputError(
      `"${stray}" belongs to no flag. The text goes first, and a value with spaces goes in quotes.${advice}`,
    );
  const misplaced = NOT_HERE.find((flag) => command.getOptionValueSource(flag) === "cli");
  if (misplaced) throw new InputError(`--${misplaced} has no use in this view.${advice}`);
  command.args = text ? [text] : [];
  return command;
}

function unquoted(word: string): string {
  return word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs, (_, double, single, escaped) =>
    double === undefined ? (single ?? escaped) : double.replace(/\\(["\\$`])/g, "$1"),
  );
}
