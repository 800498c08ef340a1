import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "../../scripts/bundle.ts";
import { PACKAGE_ROOT } from "../../src/launcher.ts";

// A build of its own, which a rebuild of dist/ cannot disturb. It sits in the checkout, to find the dependencies.
mkdirSync(join(PACKAGE_ROOT, ".cache"), { recursive: true });
const build = mkdtempSync(join(PACKAGE_ROOT, ".cache/build-"));
process.on("exit", () => rmSync(build, { recursive: true, force: true }));
for (const path of ["bin", "skills", "package.json"])
  cpSync(join(PACKAGE_ROOT, path), join(build, path), { recursive: true });
await bundle(join(build, "dist"));

export const LAUNCHER = join(build, "bin/goal.cjs");
