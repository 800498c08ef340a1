import { captures } from "../../patterns.ts";
import { roleByName } from "../paths.ts";
import { commandWeakened, gainedLine, holdsAll } from "../weakening.ts";

/** Targets that the checks reach, and, as `$NAME`, the variables that say what those run. */
export type MakeJudges = Set<string>;

interface Statement {
  text: string;
  /** The targets of a rule, or `$NAME` for an assignment. */
  names: string[];
  /** The prerequisites, or the value. */
  rest: string;
  recipe: string;
}

/** Lines that change what every recipe does, or which rules make sees. */
const GLOBAL =
  /^ *((export|override) +)*(SHELL|\.SHELLFLAGS|(GNU)?MAKEFLAGS|MAKE|PATH|\.RECIPEPREFIX|\.DEFAULT_GOAL|(PYTEST|NODE|GO|CARGO|MAVEN)_?(ADDOPTS|OPTIONS|FLAGS|OPTS))\b|^\.(IGNORE|ONESHELL|DEFAULT)\b|^ *(ifn?eq|ifn?def|define)\b|^[-s]?include (?!.*(\.d\b|DEP))|\$\((eval|file) |^\$\(shell |-DNDEBUG|-Dassert|^%:/;
const VARIABLE = /\$[({](\w+)[)}]/g;
const COMPILER = /\$[({](CC|CXX)[)}]|\b(g?cc|clang|[cg]\+\+)\s/;
const BUILD_INPUT = /(?<=\s)([\w./-]+\.(c|cc|cpp|h|hpp|o|a)|-[lIL][\w./-]+)(?=\s|$)/g;

function statementsOf(makefile: string): Statement[] {
  const texts = makefile.match(/(?:\\\n|.)+(?:(?:\n(?:#.*)?)*\n\t(?:\\\n|.)*)*\n*|\n+/g) ?? [];
  return texts.map((text) => {
    const [head = "", ...body] = text.replaceAll("\\\n", " ").split("\n");
    const [, variable, value = ""] = /^ *(?:(?:export|override) +)*([\w.]+) *[:+?!]*= *(.*)/.exec(head) ?? [];
    if (variable) return { text, names: [`$${variable}`], rest: value, recipe: "" };
    const [, targets = "", rest = "", inline] = /^([^#:=\t][^#:=]*)::?([^;]*)(?:;(.*))?/.exec(head) ?? [];
    const recipe = [...(inline ? [`\t${inline}`] : []), ...body.filter((line) => line.startsWith("\t"))].join("\n");
    return { text, names: targets.split(/\s+/).filter(Boolean), rest, recipe };
  });
}

/** What `make` runs for these targets: the names involved, and each line of the recipes with its variables filled in. */
export function judgingParts(makefile: string, goals: string[]): { judges: MakeJudges; recipes: string[] } {
  const statements = statementsOf(makefile);
  const byName = Map.groupBy(
    statements.flatMap((statement) => statement.names.map((name) => ({ name, statement }))),
    ({ name }) => name,
  );
  const defining = (name: string) => byName.get(name)?.map(({ statement }) => statement) ?? [];
  const expand = (text: string, depth = 3): string =>
    text.replace(VARIABLE, (whole, name) => {
      const value = defining(`$${name}`).at(-1)?.rest;
      return value === undefined || depth === 0 ? whole : expand(value, depth - 1);
    });

  const first = statements.flatMap(({ names }) => names).find((name) => !/^[.$]|%/.test(name));
  const reached = new Set(goals.length > 0 ? goals : first ? [first] : []);
  const judges: MakeJudges = new Set();
  const recipes: string[] = [];
  for (const target of reached) {
    for (const { rest, recipe } of defining(target)) {
      for (const name of expand(rest).split(/\s+/)) reached.add(name);
      recipes.push(
        ...recipe.split("\n").map((line) =>
          expand(line)
            .replace(/^\t[\s@+-]*/, "")
            .replace("$(MAKE)", "make"),
        ),
      );
      // A target with an extension or a folder is a file that gets built, which judges only if it is a test program.
      const isFile = /[./]/.test(target);
      if (!isFile || /test/i.test(`${target} ${expand(rest)}`)) judges.add(target);
      if (isFile || roleByName(target) === "product") continue;
      const programs = captures(recipe, /^\t[\s@+-]*\$[({](\w+)/gm).filter((name) => !/^(CC|CXX|LD|AR)$/.test(name));
      const used = captures(`${rest} ${recipe}`, VARIABLE).filter(
        (name) => !/SRC|SOURCE|OBJ|LIB|^(C|CXX|CPP|LD)FLAGS|^(CC|CXX)$/.test(name),
      );
      for (const name of [...programs, ...used]) judges.add(`$${name}`);
    }
  }
  return { judges, recipes };
}

/** The makefile with the rules and variables that judge as they were. What builds the product stays new. */
export function restoreMakefile(before: string, after: string, judges: MakeJudges): string {
  if (gainedLine(before, after, GLOBAL)) return before;
  const old = statementsOf(before);
  let now = statementsOf(after);
  for (const name of judges) {
    const defines = ({ names }: Statement) => names.includes(name);
    const [was, is] = [old.filter(defines), now.filter(defines)];
    if (!differs(name, was, is)) continue;
    if (was.length > 1) return before;
    const at = now.findIndex(defines);
    const originals = was.map((statement) => ({ ...statement, text: `\n${statement.text}\n` }));
    now = now.filter((statement) => !defines(statement));
    now.splice(at < 0 ? now.length : at, 0, ...originals);
  }
  return now.map(({ text }) => text).join("");
}

function differs(name: string, was: Statement[], is: Statement[]): boolean {
  const recipeOf = (rules: Statement[]) => rules.map(({ recipe }) => recipe).join("\n");
  const [before, after] = [recipeOf(was), recipeOf(is)];
  const onlyCompiles = COMPILER.test(before) && !/&&|\t\W*\.\//.test(before);
  if (onlyCompiles) {
    const testsOf = (rules: Statement[]) =>
      rules.flatMap(({ rest, recipe }) => `${rest} ${recipe}`.match(/\S*test\S*/gi) ?? []);
    const addsLines = after.split("\n").length > before.split("\n").length;
    return addsLines || !COMPILER.test(after) || commandWeakened(before, after) || !holdsAll(testsOf(is), testsOf(was));
  }
  if (roleByName(name) === "product" && before.trim()) return commandWeakened(before, after);
  // A new source file has to be named in the rule that compiles the tests.
  const essence = (rules: Statement[]) =>
    rules
      .map(({ rest, recipe }) => ` ${rest}\n${recipe}`.replace(BUILD_INPUT, (word) => (/test/i.test(word) ? word : "")))
      .join()
      .replace(/[ \t]+/g, " ")
      .replace(/ $/gm, "");
  return essence(was) !== essence(is);
}
