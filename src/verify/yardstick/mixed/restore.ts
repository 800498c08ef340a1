import { languageOf } from "../paths.ts";
import type { Reach } from "../reach.ts";
import type { Start } from "../start.ts";
import { gainedLine, lostDoctest, programWeakened } from "../weakening.ts";
import { restoreMakefile } from "./makefile.ts";
import { restoreCargoToml, restorePackage, restorePyproject, restoreSetupCfg, restoreTsconfig } from "./manifests.ts";
import { restorePom } from "./pom.ts";
import { disarmSource } from "./source.ts";
import { restoreViteConfig } from "./vite.ts";

/** Gives `after` with the part that judges as it is in `before`, which is empty for a new file. */
type Restore = (before: string, after: string) => string | Promise<string>;

/** For files that belong to the product until they turn to the tests. */
const unless =
  (turned: RegExp): Restore =>
  (before, after) =>
    gainedLine(before, after, turned) ? before : after;

/** How to put back a file that both judges and is part of the product; undefined for any other. */
export function restorerFor(path: string, reach: Reach, start: Start): Restore | undefined {
  const { commands } = reach;
  const make = reach.makefiles.get(path);
  if (make) return (before, after) => restoreMakefile(before, after, make);
  if (reach.both.has(path)) return (before, after) => (programWeakened(before, after) ? before : after);

  const name = path.slice(path.lastIndexOf("/") + 1);
  // Whether there were tests takes a listing of the tree, so it is asked only when the answer matters.
  const given =
    (
      language: "javascript" | "python",
      restore: (before: string, after: string, hadTests: boolean) => string,
    ): Restore =>
    async (before, after) => {
      const [strict, lenient] = [restore(before, after, true), restore(before, after, false)];
      return strict === lenient || (await start.had(language)) ? strict : lenient;
    };
  const ifOld =
    (restore: Restore): Restore =>
    (before, after) =>
      before ? restore(before, after) : after;

  switch (name) {
    case "package.json":
      return given("javascript", (before, after, had) =>
        restorePackage(before, after, reach.scripts.get(path) ?? new Set(), had),
      );
    case "pyproject.toml":
      return given("python", (before, after, had) => restorePyproject(before, after, commands, had));
    case "setup.cfg":
      return given("python", (before, after, had) => restoreSetupCfg(before, after, commands, had));
    case "Cargo.toml":
      return ifOld((before, after) => restoreCargoToml(before, after, commands));
    case "pom.xml":
      return ifOld(restorePom);
    case "build.rs":
      return unless(/"(\.\/)?(tests\b|\.cargo)|(write|create|remove_file)\("|rustc-link-arg|rustc-cfg=test|RUST_TEST/);
    case "go.mod":
    case "go.work":
      return unless(/(testify|go-cmp|gomega|gotest\.tools|quicktest)\S*( \S+)? =>|^ignore\b/);
  }
  if (/^vite\.config\.\w+$/.test(name))
    return given("javascript", (before, after, had) => (had ? restoreViteConfig(before, after) : after));
  if (/^(babel\.config\.\w+|\.babelrc(\.\w+)?)$/.test(name)) return unless(/\bvisitor\b|["']\.\.?\/|process\.exit/);
  if (/^tsconfig.*\.json$/.test(name) && /\b(vue-)?tsc\b/.test(commands)) return ifOld(restoreTsconfig);
  const language = languageOf(path);
  if (!language) return undefined;
  const hasDoctests = language === "python" && commands.includes("doctest");
  return (before, after) =>
    hasDoctests && lostDoctest(before, after) ? before : disarmSource(language, before, after);
}
