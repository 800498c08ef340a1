import { existsSync, readdirSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { commandsInAgentsFile } from "./agents-file.ts";
import { parseTable, realScript, valueAt } from "./tables.ts";
import { fileText } from "./text.ts";

export interface DetectedChecks {
  commands: string[];
  /** The file or folder that they were found in. */
  source: string;
}

/** The project's own test commands. */
export function detectChecks(dir: string): DetectedChecks | null {
  const source = namesIn(dir).find((name) => name.toLowerCase() === "agents.md");
  const { commands, runsTests } = commandsInAgentsFile((source && fileText(join(dir, source))) ?? "");
  const usual = runsTests ? null : (fromPackage(dir) ?? fromPytest(dir) ?? fromManifest(dir) ?? fromMakefile(dir));
  if (!source || commands.length === 0) return usual;
  if (!usual) return { commands, source };
  return { commands: [...new Set([...commands, ...usual.commands])], source: `${source} and ${usual.source}` };
}

function fromPackage(dir: string): DetectedChecks | null {
  if (!realScript(packageIn(dir), "test")) return null;
  const manager = packageManager(dir);
  // `bun test` is Bun's own runner, not the script.
  return { commands: [manager === "bun" ? "bun run test" : `${manager} test`], source: "package.json" };
}

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

/** A package in a monorepo takes its manager from the root. */
function packageManager(dir: string): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(valueAt(packageIn(dir), "packageManager")))?.[1];
  const found = declared ?? Object.entries(LOCK_FILES).find(([file]) => existsSync(join(dir, file)))?.[1];
  if (found) return found;
  return existsSync(join(dir, ".git")) || dirname(dir) === dir ? "npm" : packageManager(dirname(dir));
}

function packageIn(dir: string) {
  return parseTable(fileText(join(dir, "package.json")) ?? "");
}

function fromPytest(dir: string): DetectedChecks | null {
  const has = (name: string) => existsSync(join(dir, name));
  const configures = (name: string) => /^\[(tool[.:])?pytest/m.test(fileText(join(dir, name)) ?? "");
  const isTest = (name: string) => /^test_.*\.py$|_test\.py$/.test(name);
  const source =
    ["pytest.ini", "pytest.toml", "conftest.py"].find(has) ??
    ["pyproject.toml", "setup.cfg", "tox.ini"].find(configures) ??
    namesIn(dir).find(isTest) ??
    pythonTestFolders(dir).find((folder) => namesIn(join(dir, folder)).some(isTest));
  if (!source) return null;
  const pythons = { "uv.lock": "uv run python", "poetry.lock": "poetry run python", ".venv": ".venv/bin/python" };
  const python = Object.entries(pythons).find(([name]) => has(name))?.[1] ?? "python3";
  return { commands: [`${python} -m pytest`], source };
}

/** At the top, one level down from there, or inside a package. */
function pythonTestFolders(dir: string): string[] {
  const inside = (folder: string) => namesIn(join(dir, folder)).map((name) => posix.join(folder, name));
  const packages = [".", "src"].flatMap(inside).filter((folder) => existsSync(join(dir, folder, "__init__.py")));
  const top = ["tests", "test"];
  // Another language's project may keep a few Python scripts among its tests.
  const isPython = ["pyproject.toml", "setup.py", "requirements.txt"].some((name) => existsSync(join(dir, name)));
  const nested = [...top.flatMap(inside), ...packages.flatMap((folder) => top.map((name) => `${folder}/${name}`))];
  return [...top, ...(isPython ? nested : ["tests/unit"])];
}

function fromManifest(dir: string): DetectedChecks | null {
  const maven = existsSync(join(dir, "mvnw")) ? "./mvnw" : "mvn";
  const commands = { "go.mod": "go test ./...", "Cargo.toml": "cargo test", "pom.xml": `${maven} -B test` };
  const found = Object.entries(commands).find(([name]) => existsSync(join(dir, name)));
  return found ? { commands: [found[1]], source: found[0] } : null;
}

function fromMakefile(dir: string): DetectedChecks | null {
  const names = namesIn(dir);
  const source = ["GNUmakefile", "makefile", "Makefile"].find((name) => names.includes(name));
  if (!source) return null;
  const text = fileText(join(dir, source)) ?? "";
  const target = ["test", "check"].find((name) =>
    new RegExp(`^([\\w-]+ +)*${name}( +[\\w-]+)* *:(?!=)`, "m").test(text),
  );
  return target ? { commands: [`make ${target}`], source } : null;
}

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch {
    return [];
  }
}
