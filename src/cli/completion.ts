import type { Command, Option } from "commander";
import { InputError } from "../goal/errors.ts";
import { suggestion } from "../goal/input/nearest.ts";
import { shellQuote } from "../process/program.ts";
import type { Action } from "./program.ts";

const SHELLS: Record<string, (program: Command) => string[]> = { bash, zsh, fish };

export const completion: Action = (command) => {
  const [shell = ""] = command.args.map((name) => name.toLowerCase());
  const write = Object.hasOwn(SHELLS, shell) && SHELLS[shell];
  if (!write) throw new InputError(`There is no completion for "${shell}". ${suggestion(shell, Object.keys(SHELLS))}`);
  return void process.stdout.write(`${write(command.parent ?? command).join("\n")}\n`);
};

const commandsOf = (program: Command) => program.createHelp().visibleCommands(program);
const optionsOf = (command: Command) => command.createHelp().visibleOptions(command);
const flagsOf = (command: Command) => optionsOf(command).flatMap(({ long }) => long ?? []);

/** Whatever is neither a command nor a flag is completed as a file's name. */
function bash(program: Command): string[] {
  const first = [...commandsOf(program).map((command) => command.name()), ...flagsOf(program)];
  return [
    "_goal() {",
    '  local word="$2" words=""',
    `  if [ "$COMP_CWORD" -eq 1 ]; then words="${first.join(" ")}"`,
    "  elif [[ $word == -* ]]; then",
    `    case "\${COMP_WORDS[1]}" in`,
    ...commandsOf(program).map((command) => `      ${command.name()}) words="${flagsOf(command).join(" ")}" ;;`),
    "    esac",
    "  fi",
    '  COMPREPLY=($(compgen -W "$words" -- "$word"))',
    "}",
    "complete -o default -F _goal goal",
  ];
}

function zsh(program: Command): string[] {
  const described = (name: string, text: string) => shellQuote(`${name}:${text}`);
  const flags = (command: Command) =>
    optionsOf(command).map(({ long = "", description }) => described(long, description));
  const commands = commandsOf(program).map((command) => described(command.name(), command.description()));
  return [
    "#compdef goal",
    "_goal() {",
    "  local -a choices",
    `  if (( CURRENT == 2 )); then choices=(${[...commands, ...flags(program)].join(" ")})`,
    "  elif [[ $PREFIX == -* ]]; then",
    "    case $words[2] in",
    ...commandsOf(program).map((command) => `      ${command.name()}) choices=(${flags(command).join(" ")}) ;;`),
    "    esac",
    "  else _files; return",
    "  fi",
    "  _describe goal choices",
    "}",
    "compdef _goal goal",
  ];
}

function fish(program: Command): string[] {
  const flag = (when: string) => (option: Option) =>
    `complete -c goal -n ${shellQuote(when)} -l ${option.name()}${option.required ? " -r" : ""} -d ${shellQuote(option.description)}`;
  return [
    ...optionsOf(program).map(flag("__fish_use_subcommand")),
    ...commandsOf(program).flatMap((command) => [
      `complete -c goal -n __fish_use_subcommand -f -a ${command.name()} -d ${shellQuote(command.description())}`,
      ...optionsOf(command).map(flag(`__fish_seen_subcommand_from ${command.name()}`)),
    ]),
  ];
}
