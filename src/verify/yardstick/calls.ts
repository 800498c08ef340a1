import { posix } from "node:path";
import { isTestPath, mayBeProduct, roleByName } from "./paths.ts";
import { SHELL, type SimpleCommand } from "./shell.ts";

/** What a command hands its work to. */
export type Call =
  /** `names` may hold `*`. `everywhere`: in each package of a monorepo. */
  | { kind: "scripts"; dir: string; names: string[]; everywhere: boolean }
  | { kind: "make"; dir: string; file: string | undefined; targets: string[] }
  /** `both`: nothing says whether the file judges or is judged, and it may do both. */
  | { kind: "file"; path: string; role: "judge" | "both" | "product"; runs: boolean };

const INTERPRETER = /^(node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|source|\.)$/;
const RUNNER = /^(pytest|py\.test|unittest|jest|vitest|mocha|ava|tap|tape|bats|prove|--test)$/;
const LOADS_FILE = /^(--config|--config-file|--rcfile|--require|--import|--loader|--test-reporter|--env-file|-r|-c)$/;
const EXPECTATION =
  /(^|[^a-z])(expect(ed)?|golden|want(ed)?|answers?|baseline|correct|reference|schema)([^a-z]|$)|\.ans$/i;

export function callsOf(command: SimpleCommand): Call[] {
  const [first = "", ...rest] = command.words;
  const program = posix.basename(first);
  const args = rest.flatMap((word) => /^(--[\w-]+)=(.*)/.exec(word)?.slice(1) ?? word);
  if (/^(g?make|\$[({]MAKE[)}])$/.test(program)) return [makeCall(args, command.cwd)];
  if (/^(npm|pnpm|yarn|turbo|lerna|run-[sp]|npm-run-all)$/.test(program))
    return [scriptsCall(program, args, command.cwd)];
  const viaScript = (program === "bun" && args[0] === "run") || (program === "node" && args[0] === "--run");
  return [...(viaScript ? [scriptsCall(program, args, command.cwd)] : []), ...fileCalls(first, args, command)];
}

/** The values of these options, and the arguments that are neither options nor those values. */
function split(args: string[], option: RegExp): { values: string[]; operands: string[] } {
  const isValue = (at: number) => option.test(args[at - 1] ?? "");
  return {
    values: args.filter((_, at) => isValue(at)),
    operands: args.filter((word, at) => !isValue(at) && !word.startsWith("-")),
  };
}

function makeCall(args: string[], cwd: string): Call {
  const { operands } = split(args, /^(-C|--directory|-f|--file)$/);
  return {
    kind: "make",
    dir: posix.join(cwd, ...split(args, /^(-C|--directory)$/).values),
    file: split(args, /^(-f|--file)$/).values[0],
    targets: operands.filter((word) => !/=|^\d+$/.test(word)),
  };
}

function scriptsCall(program: string, all: string[], cwd: string): Call {
  const args = all.includes("--") ? all.slice(0, all.indexOf("--")) : all;
  const { values, operands } = split(args, /^(--prefix|--dir|--cwd|-C)$/);
  const acrossPackages = /^(-r|--recursive|-ws?|(--)?workspaces?|--filter|-F|turbo|lerna)$/;
  return {
    kind: "scripts",
    dir: posix.join(cwd, ...values),
    // A word that is no script's name, such as `run`, finds nothing.
    names: operands.map((word) => (/^(t|tst|cit|it)$/.test(word) ? "test" : word)),
    everywhere: [program, ...args].some((word) => acrossPackages.test(word)),
  };
}

function fileCalls(first: string, args: string[], { cwd, observed }: SimpleCommand): Call[] {
  const program = posix.basename(first);
  const { values, operands } = split(args, LOADS_FILE);
  const isRunner = [program, ...(INTERPRETER.test(program) ? args : [])].some((word) => RUNNER.test(word));
  const executed = isRunner ? undefined : executedFile(first, args, operands);
  const settings = isRunner || /lint|mypy|ruff/.test(program) ? values : [];
  const judges = [
    ...settings.filter((word) => /^[\w./-]+\.\w+$/.test(word)),
    ...(isRunner ? operands.map((word) => word.replace(/::.*/, "")).filter((word) => holdsTests(word, args)) : []),
    ...operands.filter((word) => isExpectation(word, program, operands)),
  ];
  const calls = judges.map((word): Call => ({ kind: "file", path: posix.join(cwd, word), role: "judge", runs: false }));
  if (!executed) return calls;
  const path = posix.join(cwd, executed);
  return [...calls, { kind: "file", path, role: roleOfProgram(path, args, observed), runs: true }];
}

function executedFile(first: string, args: string[], operands: string[]): string | undefined {
  const program = posix.basename(first);
  if (program === "go") return args[0] === "run" ? operands[1] : undefined;
  if (!INTERPRETER.test(program) && !SHELL.test(program)) return first.includes("/") ? first : undefined;
  // These only parse the file.
  if (/^(--check|-n|-l)$/.test(args[0] ?? "")) return undefined;
  const [module] = program.startsWith("python") ? split(args, /^-m$/).values : [];
  return module ? `${module.replaceAll(".", "/")}.py` : operands.find((word) => word !== "run");
}

function holdsTests(word: string, args: string[]): boolean {
  if (args.some((arg) => /doctest|^related$|findRelatedTests/.test(arg)) || /^(src|lib)\//.test(word)) return false;
  return /\.(py|[cm]?[jt]s|t)$/.test(word) || (roleByName(word) === "judge" && !RUNNER.test(word));
}

/** What output is compared with. The file that `grep` or `test` looks at is the subject, whatever its name. */
function isExpectation(word: string, program: string, operands: string[]): boolean {
  if (!/^(diff|cmp|comm)$/.test(program) || !EXPECTATION.test(word)) return false;
  const surest = operands.filter((other) => /expect|golden|want|correct/i.test(other));
  return surest.length === 0 || surest.includes(word);
}

function roleOfProgram(path: string, args: string[], observed: boolean): "judge" | "both" | "product" {
  if (isTestPath(path) && !mayBeProduct(path)) return "judge";
  const role = roleByName(path);
  if (role === "judge") return observed || /^(src|lib|app|cmd|pkg|internal)\//.test(path) ? "both" : "judge";
  if (args.some((word) => !word.includes(".") && roleByName(word) === "judge")) return "both";
  return observed || role === "product" ? "product" : "both";
}
